/* The room that a lane's groups have: what the drivers and the counters allow in one of them. */
#ifndef PPE_VERDICT_PLAN_ROOM_H
#define PPE_VERDICT_PLAN_ROOM_H

#include "group/plan/plan.h"
#include "verdict/judge.h"

/* What one item asks of a group. */
struct ppe_candidate {
	struct ppe_member member; /* as if it were on the lane's own instance of the PMU */
	struct ppe_event_constraint constraint;
	unsigned int role;
	unsigned int rank; /* members with a lower one are opened first */
};

struct ppe_capacity {
	const struct ppe_simulation *sim;
	const struct ppe_pmu_context *ctx;
	struct ppe_candidate *candidates; /* by item */
	struct ppe_hw_counters counters;
	struct ppe_event_constraints held; /* by the NMI watchdog and by pinned groups */
	struct ppe_event_set in_each;	   /* the items that every group has */
	bool simulates_each_trial;	   /* counting counters has proved not to be enough */
	struct ppe_event_set ordered;	   /* the latest group that was asked about */
	struct ppe_event_constraints constraints;
};

enum ppe_fit {
	PPE_FITS,
	PPE_NEVER_RUNS,
	PPE_TOO_LARGE,
	PPE_IS_REFUSED, /* for another cause than its size */
};

void ppe_init_capacity(struct ppe_capacity *capacity, const struct ppe_simulation *sim,
		       const struct ppe_pmu_context *ctx);
/* Whether anything is known of how many events may count at once. */
bool ppe_capacity_is_known(const struct ppe_capacity *capacity);
/* The items and those of `in_each`, in opening order. It holds until the room is asked again. */
const struct ppe_event_set *ppe_opening_order(struct ppe_capacity *capacity, const uint32_t *items,
					      size_t count);
/* What the kernel makes of that group. */
enum ppe_fit ppe_simulate_events(struct ppe_capacity *capacity, const uint32_t *items,
				 size_t count);
/* Whether it fits, as a ppe_fit_test. Unless `simulates_each_trial` is set, this looks only at
 * counters. */
bool ppe_events_fit(void *context, const uint32_t *items, size_t count);

#endif
