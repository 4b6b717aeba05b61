/* For a group that does not fit on the counters, offers an order or a split that does. */
#ifndef PPE_VERDICT_REGROUP_H
#define PPE_VERDICT_REGROUP_H

#include "group/group.h"
#include "resolve/job.h"
#include "verdict/judge.h"

void ppe_offer_regrouping(struct ppe_job *job, struct ppe_finding *finding,
			  const struct ppe_group_node *written, struct ppe_group group,
			  const struct ppe_fit *fit);

#endif
