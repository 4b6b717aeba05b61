/* Takes a plan from its wishes to the job's events, and sums it up. */
#ifndef PPE_PLAN_PLANNER_H
#define PPE_PLAN_PLANNER_H

#include "plan/plan.h"

struct ppe_plan_summary {
	struct ppe_placement *placements; /* by event */
	PPE_VECTOR(struct ppe_planned_pmu *) pmus;
};

void ppe_make_plan(struct ppe_plan *plan);
/* Once the events have their verdicts. */
struct ppe_plan_summary ppe_sum_up_plan(const struct ppe_plan *plan);

#endif
