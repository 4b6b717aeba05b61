/* Results as JSON. */
#ifndef PPE_CLI_JSON_ANSWER_H
#define PPE_CLI_JSON_ANSWER_H

#include "cli/options.h"

/*
 * Prints a result's keys, and then those of `more`, which it releases. Any `diagnostics` in that
 * follow the result's own, and an `ok` that is false wins. No line break follows.
 */
void print_result_json(FILE *out, const struct settings *settings, const struct ppe_result *result,
		       json_t *more);
/* The PMU's format fields that are not 0 in the event, by name. */
json_t *fields_json(const struct ppe_event *event);
json_t *diagnostics_json(const struct settings *settings, const struct ppe_result *result);

#endif
