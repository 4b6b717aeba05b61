/* Asks the library for what the options want: events as they are written, or a plan. */
#ifndef PPE_CLI_REQUEST_H
#define PPE_CLI_REQUEST_H

#include "cli/options.h"

bool is_planning(const struct settings *settings);
struct ppe_result *resolve_or_plan(const struct settings *settings, struct ppe_machine *machine,
				   const char *text, const struct ppe_options *options);

#endif
