/* list --metrics */
#ifndef PPE_CLI_LIST_METRICS_H
#define PPE_CLI_LIST_METRICS_H

#include "cli/options.h"

/* Closes the machine, and returns the exit status. */
int list_metrics(const struct settings *settings, struct ppe_machine *machine,
		 const struct ppe_list_options *options);

#endif
