/* What a result has if it is a plan. */
#ifndef PPE_LIB_PLANNED_H
#define PPE_LIB_PLANNED_H

#include "verdict/plan/planner.h"

struct ppe_planned {
	struct ppe_plan_summary summary;
};

#endif
