/* Prints diagnostics on standard error. */
#ifndef PPE_CLI_DIAGNOSTICS_H
#define PPE_CLI_DIAGNOSTICS_H

#include "cli/options.h"

#include <stdio.h>

#define FOR_A_WHOLE_PASTE "for a whole paste, run this line in bash on that machine:"

/* Counts lines up to offsets that only grow. */
struct line_counter {
	const char *text;
	size_t offset, line, column;
};

void advance_to(struct line_counter *counter, size_t offset);
const char *severity_name(const struct ppe_diagnostic *diagnostic);
/* Whether its range is in the file of --from. */
bool is_in_file(const struct settings *settings, const struct ppe_diagnostic *diagnostic);

/* How to give this tool what the library says that the machine lacks, or NULL. */
const char *advice_for(const struct ppe_diagnostic *diagnostic);
/* The command that the advice introduces, or NULL. */
const char *command_for(const struct ppe_diagnostic *diagnostic);
void print_advice(FILE *stream, int indent, const struct ppe_diagnostic *diagnostic);
void print_diagnostic(const struct settings *settings, const struct ppe_result *result,
		      const struct ppe_diagnostic *diagnostic, struct line_counter *counter);
/* One that is repeated is printed once, with the places of the others. */
void print_diagnostics(const struct settings *settings, const struct ppe_result *result);

#endif
