/* Takes a group of attrs through perf_event_open: the perf core, the drivers and the scheduler. */
#ifndef PPE_DRIVER_CORE_SIMULATE_H
#define PPE_DRIVER_CORE_SIMULATE_H

#include "driver/core/scheduler.h"
#include "driver/driver.h"

/* ---- perf-core.c ---- */

/* The perf core's checks on either side of the driver's event_init(), up to the first refusal. */
struct ppe_refusal *ppe_check_before_driver(const struct ppe_opening *opening);
struct ppe_refusal *ppe_check_after_driver(const struct ppe_opening *opening);
/* Records an open member for exclusive_event_installable(), if its PMU is an AUX PMU. */
void ppe_use_aux_pmu(struct ppe_arena *arena, struct ppe_in_use *in_use,
		     const struct ppe_member *member);

/* ---- history.c ---- */

/* What the kernel is too old for, of the attr's fields and bits. */
struct ppe_refusal *ppe_check_kernel_is_new_enough(const struct ppe_opening *opening);

/* ---- arguments.c ---- */

/* The checks of an attr that a program made for itself, which come before the driver is asked. */
struct ppe_refusal *ppe_check_call_as_made(const struct ppe_opening *opening);
/* For a group that follows a task. */
struct ppe_refusal *ppe_check_inherit_agrees(const struct ppe_opening *opening);
struct ppe_refusal *ppe_check_beside_leader(const struct ppe_opening *opening);
/*
 * The kernel checks the cpu argument first. We check it last, because a snapshot's CPU lists are
 * the least likely part of it to match the machine that made the call.
 */
struct ppe_refusal *ppe_check_cpu_argument(const struct ppe_opening *opening);

/* ---- simulate.c ---- */

/* Why one member does not open, or opens and does not count what it seems to. */
struct ppe_open_error {
	size_t member;
	const struct ppe_refusal *refusal;
	const struct ppe_schedule_failure *failure; /* NULL unless it is the scheduler's */
	unsigned int assumptions; /* those that it depends on; 0 if it is certain */
	bool is_unlikely;	  /* it needs fewer counters than usual */
};

struct ppe_open_errors {
	struct ppe_open_error *items;
	size_t count, capacity;
	/* All that the answer depends on. An unlikely error shows only here. */
	unsigned int assumptions;
};

/* One group's way through perf_event_open, in one scenario. */
struct ppe_attempt {
	struct ppe_assumptions assumptions;
	struct ppe_open_errors errors;
	struct ppe_in_use in_use; /* once this group is open too */
	struct ppe_sched_group group;
	struct ppe_pmu_state scratch;
};

/*
 * The kernel with some groups open. Give it the pinned groups first, since they are scheduled
 * first.
 */
struct ppe_simulation {
	const struct ppe_call *call;
	struct ppe_target *target;
	struct ppe_in_use in_use;
	struct ppe_scheduler scheduler;
	bool keeps_unlikely_errors; /* to explain a call that did fail */
	struct ppe_attempt latest;  /* its memory serves the next group */
};

static inline struct ppe_simulation ppe_start_simulation(const struct ppe_call *call,
							 struct ppe_target *target)
{
	return (struct ppe_simulation){ .call = call,
					.target = target,
					.scheduler.system_wide = target->system_wide };
}

/*
 * Leaves the simulation as it was. Of the certain errors of one member, the last with an errno is
 * the kernel's answer. A tool event is no member: it never reaches the kernel.
 */
struct ppe_open_errors ppe_simulate_open(const struct ppe_simulation *sim,
					 const struct ppe_member *members, size_t count);
/*
 * The same for a group that stays open, and so limits later ones. The errors last until the next
 * call.
 */
struct ppe_open_errors ppe_simulate_and_keep(struct ppe_simulation *sim,
					     const struct ppe_member *members, size_t count);
/* What the group asks of its PMU, which this does not measure. A refused member asks nothing. */
struct ppe_sched_group ppe_sched_group_of(const struct ppe_call *call,
					  const struct ppe_member *members, size_t count);
/* The same for one member, after measuring. `counters` is filled in if it takes one. */
struct ppe_event_constraint ppe_constraint_of(const struct ppe_call *call,
					      const struct ppe_member *member,
					      struct ppe_hw_counters *counters);

#endif
