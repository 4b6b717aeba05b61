/* What a caller asks for: the list that perf's -M takes, and metrics of the caller's own. */
#ifndef PPE_METRIC_REQUEST_H
#define PPE_METRIC_REQUEST_H

#include "metric/catalog.h"
#include "plan/plan.h"

struct ppe_metric_request_item {
	struct ppe_span span; /* of the name, with any modifiers */
	const char *name;
	struct ppe_own_metric *own; /* if the item defines it */
};

struct ppe_metric_request {
	PPE_VECTOR(struct ppe_metric_request_item) items;
	ppe_own_metrics own;
};

/* Adds the list to the job's text. A definition that lacks its name or formula raises EINVAL. */
struct ppe_metric_request ppe_read_metric_request(struct ppe_plan *plan,
						  const struct ppe_plan_options *options,
						  bool takes_formulas);
/* Makes sure that the job's text has the metric, so that diagnostics can point into it. */
void ppe_put_in_text(struct ppe_plan *plan, struct ppe_own_metric *own);

#endif
