/* Applies what the caller asks of every event: its CPUs, its mode and its frequency. */
#ifndef PPE_GROUP_TARGET_H
#define PPE_GROUP_TARGET_H

#include "resolve/job.h"

/* These come before the groups are rewritten. */
void ppe_impose_mode(struct ppe_job *job);
void ppe_throttle_frequency(struct ppe_job *job);
/* Afterwards. A group that is left with no CPU is marked PPE_EVENT_DROPPED, if it has a copy. */
void ppe_impose_cpus(struct ppe_job *job);

#endif
