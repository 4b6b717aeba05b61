/* Events that record branches, in the LBR or the BTS: arch/x86/events/intel/lbr.c and core.c. */
#ifndef PPE_DRIVER_INTEL_BRANCHES_H
#define PPE_DRIVER_INTEL_BRANCHES_H

#include "driver/driver.h"

/* Whether each record of a branch is to hold this event's count. */
static inline bool ppe_intel_logs_counts(const struct ppe_attr *attr)
{
	return attr->branch_sample_type & PPE_BRANCH_COUNTERS;
}

bool ppe_intel_uses_bts(const struct ppe_opening *opening);
unsigned int ppe_intel_branch_role(const struct ppe_opening *opening);
struct ppe_refusal *ppe_intel_check_skid_branches(const struct ppe_opening *opening);
struct ppe_refusal *ppe_intel_check_bts(const struct ppe_opening *opening);
struct ppe_refusal *ppe_intel_check_branch_counters(const struct ppe_opening *opening);
struct ppe_refusal *ppe_intel_check_lbr(const struct ppe_opening *opening);
struct ppe_register_need ppe_intel_branch_filter_need(const struct ppe_opening *opening);
void ppe_intel_constrain_branches(const struct ppe_opening *opening,
				  struct ppe_event_constraint *constraint);

#endif
