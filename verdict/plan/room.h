/* The room that a lane's groups have: what the drivers and the counters allow in one of them. */
#ifndef PPE_VERDICT_PLAN_ROOM_H
#define PPE_VERDICT_PLAN_ROOM_H

#include "group/plan/plan.h"
#include "verdict/judge.h"

/* What one item asks of a group. */
struct ppe_claim {
	struct ppe_member member; /* as if it were on the lane's own instance of the PMU */
	struct ppe_demand demand;
	unsigned int role;
	unsigned int rank; /* members with a lower one are opened first */
};

struct ppe_room {
	const struct ppe_judge *judge;
	const struct ppe_lane *lane;
	struct ppe_claim *claims; /* by item */
	struct ppe_hw_counters counters;
	struct ppe_demands held;  /* by the NMI watchdog and by pinned groups */
	struct ppe_items in_each; /* the items that every group has */
	bool asks_judge;	  /* counting counters has proved not to be enough */
	struct ppe_items ordered; /* the latest group that was asked about */
	struct ppe_demands demands;
};

enum ppe_fit {
	PPE_FITS,
	PPE_NEVER_RUNS,
	PPE_HAS_NO_ROOM,
	PPE_IS_REFUSED, /* for another cause than its size */
};

void ppe_survey_room(struct ppe_room *room, const struct ppe_judge *judge,
		     const struct ppe_lane *lane);
/* Whether anything is known of how many events may count at once. */
bool ppe_room_is_known(const struct ppe_room *room);
/* The items and those of `in_each`, in opening order. It holds until the room is asked again. */
const struct ppe_items *ppe_opening_order(struct ppe_room *room, const uint32_t *items,
					  size_t count);
/* What the kernel makes of that group. */
enum ppe_fit ppe_judge_items(struct ppe_room *room, const uint32_t *items, size_t count);
/* Whether it fits, as a ppe_fit_test. Unless `asks_judge` is set, this looks only at counters. */
bool ppe_has_room(void *context, const uint32_t *items, size_t count);

#endif
