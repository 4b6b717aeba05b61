/* Topdown metrics count only in a group that slots leads. This pass arranges that. */
#ifndef PPE_GROUP_TOPDOWN_H
#define PPE_GROUP_TOPDOWN_H

#include "resolve/evlist.h"

/* Returns whether there is any topdown event. */
bool ppe_rewrite_topdown(struct ppe_evlist *evlist);

#endif
