/*
 * Adds perf's lines up into columns. perf prints an event once for each group that has it, so a
 * column is the Nth line of one name in each place and interval:
 *
 *     1.0,CPU0,10,,cycles          column 0
 *     1.0,CPU1,20,,cycles          column 0
 *     1.0,CPU0,11,,cycles          column 1
 *     2.0,CPU0,30,,cycles          column 0
 */
#ifndef PPE_DECODE_COUNTS_COLUMNS_H
#define PPE_DECODE_COUNTS_COLUMNS_H

#include "decode/counts/input.h"
#include "decode/counts/names.h"

struct ppe_tally {
	double value, run_time, run_share;
	size_t lines, counted; /* `value` is of the counted ones */
};

struct ppe_column {
	const struct ppe_count_name *name;
	struct ppe_quote first_line;
	size_t position; /* in the order of perf's output */
	double value;	 /* without perf's scale; NaN if it was not counted */
	double run_time, run_share;
	bool lacks_places; /* that another column of its PMU has */
	bool has_other_unit;
	char place_kind;
	struct ppe_tally tallies[4]; /* for columns.c */
};

typedef PPE_VECTOR(struct ppe_column *) ppe_columns;

struct ppe_counts_table {
	ppe_columns columns;
	/* By the name of a metric of the plan: the ppe_columns that perf printed it beside. */
	struct ppe_map metric_columns;
	struct ppe_quote stranger; /* the first count that is for no event of this machine */
};

/* Reads all of the input, and reports what it leaves out or cannot read. */
struct ppe_counts_table ppe_read_counts_table(struct ppe_counts_input *input,
					      struct ppe_count_names *names);

#endif
