/* For a group that does not fit on the counters, offers an order or a split that does. */
#ifndef PPE_VERDICT_REGROUP_H
#define PPE_VERDICT_REGROUP_H

#include "driver/core/simulate.h"
#include "group/group.h"
#include "resolve/evlist.h"

/* The objection has a misfit, and its member was written in braces. */
void ppe_offer_regrouping(struct ppe_evlist *evlist, const struct ppe_simulation *sim,
			  struct ppe_diag *diag, struct ppe_group group,
			  const struct ppe_open_error *open_error);

#endif
