/* Reads metrics of the user's own from files in perf's JSON. */
#ifndef PPE_CLI_METRIC_FILE_H
#define PPE_CLI_METRIC_FILE_H

#include "cli/json.h"

struct definitions {
	struct ppe_metric_definition **items; /* ends with NULL, unless it is NULL */
	size_t count;
	json_t *files; /* which hold the texts */
};

void read_metric_file(struct definitions *definitions, const char *path, bool wanted);
void free_definitions(struct definitions *definitions);

#endif
