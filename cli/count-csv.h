/* Counts in the columns of `perf stat -x`. */
#ifndef PPE_CLI_COUNT_CSV_H
#define PPE_CLI_COUNT_CSV_H

#include "cli/count-rows.h"

#include <stdio.h>

void print_counts_csv(FILE *stream, const struct counted *counted);

#endif
