/* Several machines at once: for each written event, what each machine makes of it. */
#ifndef PPE_CLI_FLEET_H
#define PPE_CLI_FLEET_H

#include "cli/options.h"

int compare_machines(const struct settings *settings, const char *text, struct ppe_options options);

#endif
