/* Answers with a plan: its metrics, their values if --counts gives some, and its groups. */
#ifndef PPE_CLI_PLAN_ANSWER_H
#define PPE_CLI_PLAN_ANSWER_H

#include "cli/options.h"

/* Prints it, or adds it to `more` if that is not NULL. Returns false if the counts are rejected. */
bool answer_with_plan(const struct settings *settings, const struct ppe_result *result,
		      json_t *more);

#endif
