/* Sorts a plan's wishes into lanes, and finds the events that they have in common. */
#ifndef PPE_PLAN_CONTEXTS_H
#define PPE_PLAN_CONTEXTS_H

#include "plan/plan.h"

void ppe_make_contexts(struct ppe_plan *plan);

#endif
