/* Gives the events of a plan the counts that perf printed for them. */
#ifndef PPE_DECODE_COUNTS_MATCH_H
#define PPE_DECODE_COUNTS_MATCH_H

#include "decode/counts/columns.h"

struct ppe_matched_counts {
	size_t event_count;
	double *counts;		  /* by event */
	struct ppe_map by_metric; /* for each, the counts of its own `events` */
};

struct ppe_matched_counts *ppe_match_counts(struct ppe_counts_input *input,
					    const struct ppe_counted_plan *plan);
/* As ppe_result_counts(). */
void ppe_fill_counts(const struct ppe_matched_counts *matched, const struct ppe_metric *metric,
		     double *counts);

#endif
