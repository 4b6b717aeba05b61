/* Gives the events of a plan the counts that stock perf printed for them. */
#ifndef PPE_METRIC_COUNTS_MATCH_H
#define PPE_METRIC_COUNTS_MATCH_H

#include "resolve/job.h"

/* The plan's events. The arrays are by event. */
struct ppe_counted_plan {
	const struct ppe_events *events;
	const struct ppe_placement *placements;
	bool (*keeps_scale)(const struct ppe_call *call, const struct ppe_event *event);
	double *counts; /* NaN to begin with */
};

/* The job's text is perf's output. */
void ppe_match_counts(struct ppe_job *job, const struct ppe_counted_plan *plan);

#endif
