/* Notes where a string that resolves means something else to stock perf. docs/perf.md has the list.
 */
#ifndef PPE_PRINT_STOCK_MEANING_H
#define PPE_PRINT_STOCK_MEANING_H

#include "resolve/evlist.h"

void ppe_note_stock_meanings(struct ppe_evlist *evlist);

#endif
