/* Sorts a plan's wishes into lanes, and finds the events that they have in common. */
#ifndef PPE_GROUP_PLAN_LANES_H
#define PPE_GROUP_PLAN_LANES_H

#include "group/plan/plan.h"

void ppe_make_contexts(struct ppe_plan *plan);

#endif
