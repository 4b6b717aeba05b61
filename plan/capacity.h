/* What the drivers and the scheduler allow in one group of a PMU context. */
#ifndef PPE_PLAN_CAPACITY_H
#define PPE_PLAN_CAPACITY_H

#include "driver/core/simulate.h"
#include "plan/plan.h"

/* One of the context's events, as the kernel would see it in a group. */
struct ppe_candidate {
	struct ppe_member member; /* as if it were on the context's own instance of the PMU */
	struct ppe_event_constraint constraint;
	unsigned int role;
	unsigned int rank; /* members with a lower one are opened first */
};

struct ppe_capacity {
	const struct ppe_simulation *sim;
	const struct ppe_pmu_context *ctx;
	struct ppe_candidate *candidates; /* by index in the context's `events` */
	struct ppe_pmu_state pinned;	  /* the NMI watchdog and the pinned groups */
	struct ppe_event_set in_each;	  /* the events that every group has */
	bool simulates_each_trial; /* asking the scheduler alone has proved not to be enough */
	/* The latest group that was asked about. */
	struct ppe_event_set ordered;
	struct ppe_sched_group group;
};

/* From the best to the worst. */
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
/* The events and those of `in_each`, in opening order. The answer lasts until the next call. */
const struct ppe_event_set *ppe_opening_order(struct ppe_capacity *capacity, const uint32_t *events,
					      size_t count);
/* What the kernel makes of that group. */
enum ppe_fit ppe_simulate_events(struct ppe_capacity *capacity, const uint32_t *events,
				 size_t count);
/* Whether it fits, as a ppe_fit_test. Without `simulates_each_trial`, only the scheduler is asked.
 */
bool ppe_events_fit(void *context, const uint32_t *events, size_t count);

#endif
