/* Says in the packer's terms how much of a PMU events take. */
#ifndef PPE_PLAN_MEASURE_H
#define PPE_PLAN_MEASURE_H

#include "plan/capacity.h"

/* Fills in the sizes, the capacity and the lower bound of a problem that has its bundles. */
void ppe_measure_problem(const struct ppe_capacity *capacity, struct ppe_pack_problem *problem);

#endif
