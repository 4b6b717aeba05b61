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

/* The stages of ppe_resolve() and of ppe_plan(), for the result's string. */
void ppe_resolve_stages(struct ppe_result *result);
void ppe_plan_stages(struct ppe_result *result, const struct ppe_plan_options *options,
		     const struct ppe_metric_rules *rules);

#endif
