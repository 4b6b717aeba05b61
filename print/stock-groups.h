/* Stock perf regroups what it has parsed, and no spelling stops every version from doing so. */
#ifndef PPE_PRINT_STOCK_GROUPS_H
#define PPE_PRINT_STOCK_GROUPS_H

#include "resolve/evlist.h"

/* Warns of each group that some perf from 6.1 to 7.3 would split, join to another or lead
 * otherwise. */
void ppe_warn_of_stock_regrouping(struct ppe_evlist *evlist);
/* Gives the X modifier to each topdown group that perf 7.3 would join to the first. */
void ppe_keep_topdown_groups_apart(struct ppe_evlist *evlist);

#endif
