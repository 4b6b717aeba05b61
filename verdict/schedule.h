/* Whether a group has room on an empty PMU, and then beside what never leaves that PMU. */
#ifndef PPE_VERDICT_SCHEDULE_H
#define PPE_VERDICT_SCHEDULE_H

#include "verdict/judge.h"

/* Adds an objection to the attempt, which has its hardware PMU and demands, if it has not. */
void ppe_schedule_group(const struct ppe_judge *judge, const struct ppe_member *leader,
			const struct ppe_hw_counters *counters, struct ppe_attempt *attempt);

#endif
