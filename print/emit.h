/* Spells events so that an unmodified perf, from 6.1 to 7.3, makes the same attrs of them. */
#ifndef PPE_PRINT_EMIT_H
#define PPE_PRINT_EMIT_H

#include "resolve/evlist.h"

/* Returns NULL if there is no event, or after reporting one that cannot be spelt. */
const char *ppe_format_for_stock_perf(struct ppe_evlist *evlist);

#endif
