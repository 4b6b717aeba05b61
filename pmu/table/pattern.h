/* The table's patterns for CPU identities and PMU identifiers. tools/eventtable makes them. */
#ifndef PPE_PMU_TABLE_PATTERN_H
#define PPE_PMU_TABLE_PATTERN_H

#include "base/buffer.h"

#include <stdbool.h>
#include <stddef.h>

/* Matches the first `length` bytes of `text` against a table pattern, up to its line's end. */
bool ppe_pattern_match(const char *pattern, const char *text, size_t length);
/* A text that matches, with the first or else the last character of each set. */
const char *ppe_pattern_example(struct ppe_arena *arena, const char *pattern, bool last);

#endif
