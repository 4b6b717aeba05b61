/* Fills each PMU context of a plan with groups. */
#ifndef PPE_PLAN_FILL_H
#define PPE_PLAN_FILL_H

#include "plan/capacity.h"

struct ppe_fill_rules {
	bool packs; /* requests may share a group; otherwise the vendor says which are split */
	enum ppe_fit worst_fit; /* a request that fits worse is split */
};

void ppe_fill_contexts(struct ppe_plan *plan, const struct ppe_fill_rules *rules);

#endif
