/* Prints counts for each PMU, and their sum where one written event became several. */
#ifndef PPE_CLI_COUNT_REPORT_H
#define PPE_CLI_COUNT_REPORT_H

#include "cli/count-rows.h"

#include <stdio.h>

void print_counts(FILE *stream, const struct counted *counted);

#endif
