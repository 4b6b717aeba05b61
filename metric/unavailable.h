/* Says which of the chosen metrics this machine cannot have, and why. */
#ifndef PPE_METRIC_UNAVAILABLE_H
#define PPE_METRIC_UNAVAILABLE_H

#include "metric/instance.h"

/* Fills in `unavailable`. One that is asked for by its own name is kept though it will not open. */
void ppe_mark_unavailable(struct ppe_metrics *metrics);
/* For the metrics that the name at `span` stands for. */
void ppe_report_unavailable(struct ppe_metrics *metrics, struct ppe_span span,
			    const ppe_metric_instances *found);
/* Whether the name stands for some metric that is available. */
bool ppe_can_have_any(struct ppe_metrics *metrics, const char *name);
/* "'a', 'b' and 3 more" */
const char *ppe_name_some_metrics(const struct ppe_metrics *metrics,
				  const ppe_metric_instances *some);

#endif
