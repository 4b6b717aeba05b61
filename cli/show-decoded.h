/* Decoded events for a person to read, each with its calls and why they failed. */
#ifndef PPE_CLI_SHOW_DECODED_H
#define PPE_CLI_SHOW_DECODED_H

#include "cli/options.h"

void print_decoded(const struct ppe_result *result);

#endif
