/* Foresees how the kernel will run a job's groups: on which counters, and for how long. */
#ifndef PPE_VERDICT_PLAN_TURNS_H
#define PPE_VERDICT_PLAN_TURNS_H

#include "resolve/job.h"

/* `placements` is by event. This sets their counters and shares. */
void ppe_foresee_turns(struct ppe_job *job, struct ppe_placement *placements);

#endif
