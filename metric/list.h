/* Lists a machine's metrics and their groups. */
#ifndef PPE_METRIC_LIST_H
#define PPE_METRIC_LIST_H

#include "metric/instance.h"

typedef PPE_VECTOR(struct ppe_metric_group *) ppe_metric_groups;

/* Fills `chosen`, and returns the groups that those are in. */
ppe_metric_groups ppe_choose_for_list(struct ppe_metrics *metrics,
				      const struct ppe_list_options *options);

#endif
