/* Finds the metrics that a request names. */
#ifndef PPE_METRIC_CHOOSE_H
#define PPE_METRIC_CHOOSE_H

#include "metric/instance.h"
#include "metric/request.h"

/* Adds them to `chosen`, and reports those that the machine lacks or cannot have. */
void ppe_choose_metrics(struct ppe_metrics *metrics, const struct ppe_metric_request *request);
/* Adds one to `chosen` and to `found`, once for each value of a '?' in its formula. */
void ppe_choose_metric(struct ppe_metrics *metrics, struct ppe_known_metric *known,
		       const char *modifiers, ppe_metric_instances *found);
/* Helps with a finding that no metric has this name, if the table or the CPU is the cause. */
void ppe_explain_metric_table(struct ppe_evlist *evlist, struct ppe_diag *diag, const char *name);

/* Those of ppe_plan(). */
extern const struct ppe_metric_rules ppe_plan_rules;

#endif
