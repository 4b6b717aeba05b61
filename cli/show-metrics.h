/* Metrics, for a person and as JSON. `counts` is by event, as ppe_metric_value() takes it. */
#ifndef PPE_CLI_SHOW_METRICS_H
#define PPE_CLI_SHOW_METRICS_H

#include "cli/options.h"

struct metric_counts {
	double *by_event;
	const struct ppe_result *reading; /* if not NULL, it fills those in for each metric */
};

/* Each one's formula and events, or why the machine cannot have it. */
void print_metrics(const struct settings *settings, const struct ppe_result *result);
/* As a tree for each PMU. */
void print_metric_values(FILE *stream, const struct ppe_result *result,
			 const struct metric_counts *counts);
/* Puts `metrics` and `unavailable_metrics` into the object. `counts` may be NULL. */
void put_metrics(json_t *object, const struct ppe_result *result,
		 const struct metric_counts *counts);

#endif
