/* Takes a group of attrs through perf_event_open, under one set of answers to the doubts. */
#ifndef PPE_VERDICT_OPEN_GROUP_H
#define PPE_VERDICT_OPEN_GROUP_H

#include "verdict/attempt.h"

/* Leaves what it finds in `attempt`, whose doubts the caller has set. */
void ppe_open_group(const struct ppe_simulation *sim, const struct ppe_member *members,
		    size_t count, struct ppe_attempt *attempt);
/* What the member would ask of its PMU's counters, which are filled in if they are known. */
struct ppe_event_constraint ppe_constraint_of(const struct ppe_call *call,
					      const struct ppe_member *member,
					      struct ppe_hw_counters *counters);

#endif
