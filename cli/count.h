#ifndef PPE_CLI_COUNT_H
#define PPE_CLI_COUNT_H

#include "cli/cli.h"

#include <sys/resource.h>

struct counted {
	const struct ppe_result *result;
	const struct ppe_counters *counters;
	struct rusage usage;
	int exit_status;
};

void print_counts(FILE *stream, const struct counted *counted, bool as_json);

#endif
