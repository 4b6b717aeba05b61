/* Splits written groups by PMU and by CPU list, and marks each leader. */
#ifndef PPE_GROUP_SPLIT_H
#define PPE_GROUP_SPLIT_H

#include "resolve/evlist.h"

void ppe_split_groups(struct ppe_evlist *evlist);

#endif
