/* Prints counts for each PMU, and their sum where one written event became several. */
#ifndef PPE_CLI_COUNT_REPORT_H
#define PPE_CLI_COUNT_REPORT_H

#include "cli/program.h"

#include <stdio.h>
#include <sys/resource.h>

struct counted {
	const struct ppe_result *result;
	const struct ppe_counters *counters;
	struct rusage usage;
	int exit_status;
	bool has_metrics, shows_events;
};

void print_counts(FILE *stream, const struct counted *counted, bool as_json);

#endif
