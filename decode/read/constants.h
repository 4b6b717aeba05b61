/* The kernel's constants, as strace and perf spell them. */
#ifndef PPE_DECODE_READ_CONSTANTS_H
#define PPE_DECODE_READ_CONSTANTS_H

#include "base/attr.h"

/* In place of a field: the last argument of perf_event_open, and the others. */
enum { PPE_FLAGS_ARGUMENT = PPE_ATTR_FIELD_COUNT, PPE_NO_CONSTANTS };

/* False unless the word is a constant that this field takes. */
bool ppe_constant_named(int field, const char *word, uint64_t *value);

#endif
