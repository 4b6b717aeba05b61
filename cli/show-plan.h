/* A plan's groups, for a person and as JSON. */
#ifndef PPE_CLI_SHOW_PLAN_H
#define PPE_CLI_SHOW_PLAN_H

#include "cli/options.h"

void print_plan(const struct settings *settings, const struct ppe_result *result);
/* An object for each PMU. */
json_t *plan_json(const struct ppe_result *result);

#endif
