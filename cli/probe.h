/* --probe: the live kernel's answer to each group, beside the prediction. */
#ifndef PPE_CLI_PROBE_H
#define PPE_CLI_PROBE_H

#include "cli/json.h"

/* Prints the kernel's answers, or adds them to `json` if that is not NULL. */
bool probe(const struct ppe_result *result, json_t *json);

#endif
