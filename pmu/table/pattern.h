/* The table's patterns for CPU identities and PMU identifiers. tools/eventtable makes them. */
#ifndef PPE_PMU_TABLE_PATTERN_H
#define PPE_PMU_TABLE_PATTERN_H

#include <stdbool.h>
#include <stddef.h>

/* Matches the first `length` bytes of `text` against a table pattern, up to its line's end. */
bool ppe_pattern_match(const char *pattern, const char *text, size_t length);

#endif
