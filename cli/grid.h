/* Prints what each of several machines makes of each written event. */
#ifndef PPE_CLI_GRID_H
#define PPE_CLI_GRID_H

#include "cli/program.h"

struct cell {
	const struct ppe_event *first;
	size_t event_count;
	const struct ppe_diagnostic *worst;
};

struct column {
	const char *path;
	char *label;
	struct ppe_result *result;
	struct cell *cells;
};

struct table {
	struct column *columns;
	size_t column_count;
	struct ppe_range *rows;
	size_t row_count;
};

/* A row for each event and a column for each machine, with the reasons below. */
void print_grid(const struct table *table);
/* Under each event, a line for each machine with its encoding. */
void print_encodings(const struct table *table);

#endif
