/* Puts metrics in the order of the topdown tree. A group called NAME_group is below NAME. */
#ifndef PPE_METRIC_TREE_H
#define PPE_METRIC_TREE_H

#include "metric/instance.h"

/* Sorts `chosen`, and gives each its parent and depth. */
void ppe_arrange_metrics(struct ppe_metrics *metrics);

#endif
