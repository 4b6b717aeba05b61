/* Topdown requests that no rewrite can save. */
#ifndef PPE_GROUP_TOPDOWN_ERRORS_H
#define PPE_GROUP_TOPDOWN_ERRORS_H

#include "resolve/evlist.h"

/* Reports them, and marks their groups PPE_EVENT_DROPPED. */
void ppe_check_topdown(struct ppe_evlist *evlist);

#endif
