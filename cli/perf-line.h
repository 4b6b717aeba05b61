/* Reads the arguments of `perf stat` and `perf record`, as perf 6.1 to 7.3 take them. */
#ifndef PPE_CLI_PERF_LINE_H
#define PPE_CLI_PERF_LINE_H

#include "cli/options.h"

struct perf_line {
	bool records;
	struct strings events, metrics;
	const char *topdown_level;
	bool topdown, no_thresholds;
	const char *cpus, *pmu_filter, *period, *frequency, *call_graph, *branches;
	bool all_cpus, has_task, has_workload, all_user, all_kernel, strict_frequency, samples_data;
	bool has_other_events; /* from an option such as --iostat, which replace the default ones */
	int detail;	       /* how often -d is given */
	json_t *not_judged;    /* a sentence about each option that is not */
};

/* The settings' operands are "stat" or "record", and its arguments. */
struct perf_line read_perf_line(const struct settings *settings);
void add_not_judged(struct perf_line *line, char *sentence);

#endif
