/* Decides which events sample. */
#ifndef PPE_GROUP_SAMPLING_H
#define PPE_GROUP_SAMPLING_H

#include "resolve/evlist.h"

void ppe_choose_samplers(struct ppe_evlist *evlist);

#endif
