/* Turns the packed lanes of a plan into the job's events. */
#ifndef PPE_GROUP_PLAN_LAY_OUT_H
#define PPE_GROUP_PLAN_LAY_OUT_H

#include "group/plan/plan.h"

/* Also tells the wish of each metric where its events are. */
void ppe_add_planned_events(struct ppe_plan *plan);

#endif
