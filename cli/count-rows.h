/* The counts of a run, in the order that their events were written. */
#ifndef PPE_CLI_COUNT_ROWS_H
#define PPE_CLI_COUNT_ROWS_H

#include "cli/options.h"

#include <sys/resource.h>

struct counted {
	const struct settings *settings;
	const struct ppe_result *result;
	const struct ppe_counters *counters;
	const struct rusage *usage; /* the command's, if the counts are of all its run; else NULL */
	double interval_end;	    /* seconds from the start, with -I */
	bool is_last;
	int exit_status; /* if it is the last */
	bool read_failed;
};

struct count_row {
	const struct ppe_event *event;
	struct ppe_count count;
	size_t index;
};

/* One for each event of the result. Release them with free(). */
struct count_row *sorted_rows(const struct counted *counted);
/* How many of these, from the first, are copies of one written event. */
size_t count_copies(const struct count_row *rows, size_t count);
double value_of_row(const struct count_row *row);
/* Whether the choice of CPUs has left it out, which is no failure. */
bool is_left_out(const struct count_row *row);
/* Of the copies of one written event. A sum that lacks a part is not counted. */
struct count_sum {
	double value;
	uint64_t time_enabled, time_running;
	bool is_open, counted;
};

struct count_sum sum_of_rows(const struct count_row *rows, size_t count);
/* By event, as ppe_metric_value() takes them. Release them with free(). */
double *estimates_of(const struct counted *counted);

#endif
