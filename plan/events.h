/* Turns the packed lanes of a plan into the job's events. */
#ifndef PPE_PLAN_EVENTS_H
#define PPE_PLAN_EVENTS_H

#include "plan/plan.h"

/* Also tells the wish of each metric where its events are. */
void ppe_add_planned_events(struct ppe_plan *plan, bool renames);

#endif
