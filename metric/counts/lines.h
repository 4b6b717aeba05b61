/* Finds the counts in what `perf stat -x` or `perf stat -j` prints, from perf 6.1 to 7.3. */
#ifndef PPE_METRIC_COUNTS_LINES_H
#define PPE_METRIC_COUNTS_LINES_H

#include "resolve/job.h"

/* A text that is absent is empty. */
struct ppe_count_line {
	struct ppe_span span;
	const char *value, *unit, *name;
	const char *before_value; /* with a decimal comma, it may be the value's whole part */
	const char *place;	  /* the CPU, the core or the thread */
	bool has_decimal_comma;	  /* and a comma separates the fields too */
	bool is_of_interval;
	bool was_never_enabled; /* so nothing was missed, even if it says <not counted> */
};

typedef PPE_VECTOR(struct ppe_count_line) ppe_count_lines;

/* Other lines, such as the workload's own, are passed over. */
ppe_count_lines ppe_find_count_lines(struct ppe_job *job);

#endif
