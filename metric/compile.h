/* Gives a plan the events of the chosen metrics, and makes the programs that compute them. */
#ifndef PPE_METRIC_COMPILE_H
#define PPE_METRIC_COMPILE_H

#include "metric/instance.h"

/* With `for_thresholds`, also of the metrics that only their thresholds refer to. Returns all. */
ppe_metric_instances ppe_request_metrics(struct ppe_metrics *metrics, bool for_thresholds);
/* Once the plan is laid out, tells each metric where its events are. */
void ppe_bind_metrics(struct ppe_metrics *metrics, const ppe_metric_instances *planned);
/* Metrics of literals alone need no event, but perf and counters need some. */
void ppe_request_duration_time(struct ppe_metrics *metrics, struct ppe_span span);

#endif
