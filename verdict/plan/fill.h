/* Fills each lane of a plan with groups that open and run. */
#ifndef PPE_VERDICT_PLAN_FILL_H
#define PPE_VERDICT_PLAN_FILL_H

#include "group/plan/plan.h"
#include "verdict/judge.h"

/* Afterwards the judge holds the plan's pinned groups. */
void ppe_fill_contexts(struct ppe_plan *plan, struct ppe_simulation *sim);

#endif
