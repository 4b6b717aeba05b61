/*
 * The kernel's scheduling of groups on a PMU. It is the one model of that: verdicts, the planner
 * and the shares of time all ask it.
 *
 * A group must fit on an empty PMU to open (validate_group()). To run, it must also fit beside the
 * NMI watchdog and the pinned groups, which never leave their counters. The flexible groups then
 * multiplex by round robin: at each tick they go on in order until one fails (merge_sched_in()),
 * and the first moves to the back (perf_rotate_context()).
 *
 * Take a PMU with four counters, of which the watchdog holds one, and these flexible groups:
 *
 *	{a,b,c,d,e}	needs five counters, so it does not open
 *	{a,b,c,d}	opens, and never runs
 *	{a,b},{c,d},e	the three rotations run {a,b}, then {c,d} and e, then e and {a,b}
 *
 * So {a,b} and e count for 2/3 of the time, and {c,d} for 1/3.
 */
#ifndef PPE_DRIVER_CORE_SCHEDULER_H
#define PPE_DRIVER_CORE_SCHEDULER_H

#include "driver/core/assign.h"
#include "pmu/pmu.h"

struct ppe_event_constraints {
	struct ppe_event_constraint *items;
	size_t count, capacity;
};

/* A group as the scheduler sees it. */
struct ppe_sched_group {
	struct ppe_pmu *pmu; /* NULL for a group of software events */
	const struct ppe_cpuset *cpus;
	struct ppe_hw_counters counters;	  /* those of `pmu` */
	struct ppe_event_constraints constraints; /* of the members that take a counter */
	bool pinned, exclusive;

	/* After ppe_multiplex(): */
	double share; /* of the time; NaN if the PMU's counters are not known */
	/* Each constraint's counter, or NULL. For a group that rotates, as when it is first. */
	uint64_t *assigned;
};

/* What is on a PMU at one moment, like the kernel's perf_cpu_pmu_context. */
struct ppe_pmu_state {
	struct ppe_event_constraints active;
	bool has_pinned, has_flexible, is_exclusive;
};

/* Zero it, and set `system_wide`. */
struct ppe_scheduler {
	bool system_wide;			   /* the groups are for CPUs, and not for a task */
	PPE_VECTOR(struct ppe_sched_group) pinned; /* those that run */
};

/* Why a group gets no counters. */
struct ppe_schedule_failure {
	enum ppe_schedule_cause {
		PPE_TOO_MANY,  /* it does not open; with any other cause, it opens and never runs */
		PPE_BY_ITSELF, /* it is too large, and the driver does not check that */
		PPE_BY_WATCHDOG,
		PPE_BY_ERRATUM,
		PPE_BY_PINNED,
		PPE_BY_EXCLUSIVE
	} cause;
	/* The rest is set unless the cause is PPE_BY_EXCLUSIVE. */
	struct ppe_hw_counters counters;
	struct ppe_event_constraints constraints;
	size_t first_own; /* the constraints before it are the watchdog's and the pinned groups' */
	struct ppe_conflict conflict;
};

/* Whether it opens. These return NULL if all is well. `scratch` saves them allocating. */
const struct ppe_schedule_failure *ppe_validate_group(struct ppe_arena *arena,
						      const struct ppe_sched_group *group,
						      struct ppe_pmu_state *scratch);
/* Whether a group that opens ever runs. */
const struct ppe_schedule_failure *ppe_schedule_group(struct ppe_arena *arena,
						      const struct ppe_scheduler *scheduler,
						      const struct ppe_sched_group *group,
						      struct ppe_pmu_state *scratch);
/* For a pinned group that runs. The scheduler takes its constraints. */
void ppe_pin_group(struct ppe_arena *arena, struct ppe_scheduler *scheduler,
		   struct ppe_sched_group *group);
/*
 * For the planner, which tries many groups of one PMU: what may be on that PMU, on any of the
 * group's CPUs, before the flexible groups go on.
 */
struct ppe_pmu_state ppe_pinned_state(struct ppe_arena *arena,
				      const struct ppe_scheduler *scheduler,
				      const struct ppe_sched_group *group);
/*
 * Whether the group's constraints fit beside those of `state`, which stays as it was. Theirs come
 * first in the assignment.
 */
bool ppe_assign_beside(struct ppe_arena *arena, struct ppe_pmu_state *state,
		       const struct ppe_sched_group *group, struct ppe_assignment *assignment);
/* Sets `share` and `assigned` in each of these groups, which are all open at once. */
void ppe_multiplex(struct ppe_arena *arena, bool system_wide, struct ppe_sched_group *groups,
		   size_t count);

#endif
