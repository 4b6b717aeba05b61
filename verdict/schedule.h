/* Whether a group has room on an empty PMU, and then beside what never leaves that PMU. */
#ifndef PPE_VERDICT_SCHEDULE_H
#define PPE_VERDICT_SCHEDULE_H

#include "verdict/attempt.h"

/* Objects if the group has no room. The attempt already has its hardware PMU and demands. */
void ppe_schedule_group(const struct ppe_simulation *sim, const struct ppe_member *leader,
			const struct ppe_hw_counters *counters, struct ppe_attempt *attempt);

#endif
