/* Makes a job's groups valid, and puts its events in opening order. */
#ifndef PPE_GROUP_REWRITE_H
#define PPE_GROUP_REWRITE_H

#include "resolve/evlist.h"

void ppe_rewrite_groups(struct ppe_evlist *evlist);

#endif
