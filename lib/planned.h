/* What a result has if it is a plan, or a list of metrics. */
#ifndef PPE_LIB_PLANNED_H
#define PPE_LIB_PLANNED_H

#include "metric/list.h"
#include "plan/planner.h"

struct ppe_planned {
	struct ppe_plan_summary summary;
	ppe_metric_instances metrics;
	ppe_metric_groups groups;
};

void ppe_plan_stages(struct ppe_result *result, const struct ppe_plan_options *options,
		     const struct ppe_metric_rules *rules);

#endif
