/* How a command that has one result ends. */
#ifndef PPE_CLI_FINISH_H
#define PPE_CLI_FINISH_H

#include "cli/options.h"

/* Prints the result as JSON, or else its diagnostics, frees both objects, and gives the exit
 * status. */
int finish_command(const struct settings *settings, struct ppe_machine *machine,
		   struct ppe_result *result, json_t *more);

#endif
