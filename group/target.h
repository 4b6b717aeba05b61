/* Applies what the caller asks of every event: its CPUs, its mode and its frequency. */
#ifndef PPE_GROUP_TARGET_H
#define PPE_GROUP_TARGET_H

#include "resolve/evlist.h"

/* These come before the groups are rewritten. */
void ppe_impose_mode(struct ppe_evlist *evlist);
void ppe_throttle_frequency(struct ppe_evlist *evlist);
/* Afterwards. A group that is left with no CPU is marked PPE_EVENT_DROPPED, if it has a copy. */
void ppe_impose_cpus(struct ppe_evlist *evlist);

#endif
