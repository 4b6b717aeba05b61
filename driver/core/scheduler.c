#include "driver/core/scheduler.h"

#include <math.h>

/* Each later group looks through all the pinned ones. */
enum { MOST_PINNED_GROUPS = 1024 };

/* The NMI watchdog is a pinned event of each CPU, so it is not among a task's pinned groups. */
static void start_state(struct ppe_arena *arena, struct ppe_pmu_state *state, uint64_t watchdog,
			bool system_wide)
{
	*state = (struct ppe_pmu_state){ .active = state->active,
					 .has_pinned = watchdog && system_wide };
	state->active.count = 0;
	if (watchdog)
		PPE_PUSH(arena, &state->active,
			 ((struct ppe_event_constraint){ .counters = watchdog }));
}

/* One more constraint than a PMU can have counters is enough to fail. */
static void add_constraints(struct ppe_arena *arena, struct ppe_pmu_state *state,
			    const struct ppe_sched_group *group)
{
	for (size_t i = 0; i < group->constraints.count && state->active.count <= PPE_MAX_COUNTERS;
	     i++)
		PPE_PUSH(arena, &state->active, group->constraints.items[i]);
}

static void activate(struct ppe_arena *arena, struct ppe_pmu_state *state,
		     const struct ppe_sched_group *group)
{
	add_constraints(arena, state, group);
	state->has_pinned |= group->pinned;
	state->has_flexible |= !group->pinned;
	state->is_exclusive |= group->exclusive;
}

/* group_can_go_on() */
static bool can_go_on(const struct ppe_pmu_state *state, const struct ppe_sched_group *group)
{
	return !state->is_exclusive &&
	       !(group->exclusive && (group->pinned ? state->has_pinned : state->has_flexible));
}

/* The driver's part of group_sched_in(). The group's constraints stay past the end of `active`. */
static bool assign(struct ppe_arena *arena, struct ppe_pmu_state *state,
		   const struct ppe_sched_group *group, bool running,
		   struct ppe_assignment *assignment, struct ppe_conflict *conflict)
{
	const size_t before = state->active.count;
	bool fits;

	if (!group->constraints.count)
		return true;
	add_constraints(arena, state, group);
	fits = ppe_assign_counters(&group->counters, running, state->active.items,
				   state->active.count, assignment, conflict);
	state->active.count = before;
	return fits;
}

bool ppe_assign_beside(struct ppe_arena *arena, struct ppe_pmu_state *state,
		       const struct ppe_sched_group *group, struct ppe_assignment *assignment)
{
	return assign(arena, state, group, true, assignment, NULL);
}

/* NULL if the group fits beside what `state` has. */
static const struct ppe_schedule_failure *find_failure(struct ppe_arena *arena,
						       struct ppe_pmu_state *state,
						       const struct ppe_sched_group *group,
						       enum ppe_schedule_cause cause)
{
	const size_t first_own = state->active.count;
	struct ppe_schedule_failure *failure;
	struct ppe_assignment assignment;
	struct ppe_conflict conflict;

	/* Pinned groups on different CPUs need not fit together, and then nothing is known. */
	if (assign(arena, state, group, cause != PPE_TOO_MANY, &assignment, &conflict) ||
	    conflict.constraint < first_own)
		return NULL;
	add_constraints(arena, state, group);
	failure = PPE_NEW(arena, struct ppe_schedule_failure);
	*failure = (struct ppe_schedule_failure){ conflict.halved ? PPE_BY_ERRATUM : cause,
						  group->counters, state->active, first_own,
						  conflict };
	state->active = (struct ppe_event_constraints){ 0 };
	return failure;
}

const struct ppe_schedule_failure *ppe_validate_group(struct ppe_arena *arena,
						      const struct ppe_sched_group *group,
						      struct ppe_pmu_state *scratch)
{
	start_state(arena, scratch, 0, false);
	return find_failure(arena, scratch, group,
			    group->counters.is_not_validated ? PPE_BY_ITSELF : PPE_TOO_MANY);
}

typedef bool cpuset_test(const struct ppe_cpuset *, const struct ppe_cpuset *);

/*
 * Activates the pinned groups of the group's PMU whose CPUs pass `meets`. Returns whether there are
 * any.
 */
static bool activate_pinned(struct ppe_arena *arena, struct ppe_pmu_state *state,
			    const struct ppe_scheduler *scheduler,
			    const struct ppe_sched_group *group, cpuset_test *meets)
{
	bool any = false;

	for (size_t i = 0; i < scheduler->pinned.count; i++) {
		const struct ppe_sched_group *pinned = &scheduler->pinned.items[i];

		if (pinned->pmu == group->pmu && meets(group->cpus, pinned->cpus)) {
			activate(arena, state, pinned);
			any = true;
		}
	}
	return any;
}

/* The watchdog is tried alone first, so that it gets the blame where it is enough. */
const struct ppe_schedule_failure *ppe_schedule_group(struct ppe_arena *arena,
						      const struct ppe_scheduler *scheduler,
						      const struct ppe_sched_group *group,
						      struct ppe_pmu_state *scratch)
{
	static const struct ppe_schedule_failure shut_out = { .cause = PPE_BY_EXCLUSIVE };
	const struct ppe_schedule_failure *failure;
	bool has_pinned;

	start_state(arena, scratch, group->counters.watchdog, scheduler->system_wide);
	failure = find_failure(arena, scratch, group, PPE_BY_WATCHDOG);
	if (failure)
		return failure;
	has_pinned = activate_pinned(arena, scratch, scheduler, group, ppe_cpuset_within);
	if (!can_go_on(scratch, group))
		return &shut_out;
	return has_pinned ? find_failure(arena, scratch, group, PPE_BY_PINNED) : NULL;
}

void ppe_pin_group(struct ppe_arena *arena, struct ppe_scheduler *scheduler,
		   struct ppe_sched_group *group)
{
	if (scheduler->pinned.count == MOST_PINNED_GROUPS)
		return;
	PPE_PUSH(arena, &scheduler->pinned, *group);
	group->constraints = (struct ppe_event_constraints){ 0 };
}

struct ppe_pmu_state ppe_pinned_state(struct ppe_arena *arena,
				      const struct ppe_scheduler *scheduler,
				      const struct ppe_sched_group *group)
{
	struct ppe_pmu_state state = { 0 };

	start_state(arena, &state, group->counters.watchdog, scheduler->system_wide);
	activate_pinned(arena, &state, scheduler, group, ppe_cpuset_overlaps);
	return state;
}

/* The groups of one PMU, while they are followed on one set of CPUs. */
struct rotation {
	struct ppe_arena *arena;
	PPE_VECTOR(struct ppe_sched_group *) groups, flexible;
	uint64_t watchdog;
	const struct ppe_cpuset *cpus;
	struct ppe_pmu_state state;
	PPE_VECTOR(struct ppe_sched_group *) active; /* those in `state`, in its order */
	struct ppe_assignment assignment;	     /* of all of `state` */
};

/* Groups on other CPUs compete too, but get their results in the rotation for their own. */
static bool is_followed(const struct rotation *rotation, const struct ppe_sched_group *group)
{
	return ppe_cpuset_equal(rotation->cpus, group->cpus);
}

/* group_sched_in() */
static bool sched_in(struct rotation *rotation, struct ppe_sched_group *group)
{
	struct ppe_pmu_state *state = &rotation->state;
	struct ppe_assignment assignment;

	if (!can_go_on(state, group) ||
	    !assign(rotation->arena, state, group, true, &assignment, NULL))
		return false;
	activate(rotation->arena, state, group);
	PPE_PUSH(rotation->arena, &rotation->active, group);
	rotation->assignment = assignment;
	return true;
}

/* Sets `assigned` in the active groups from `first` on. */
static void keep_assignment(struct rotation *rotation, size_t first)
{
	size_t at = rotation->state.active.count;

	for (size_t i = rotation->active.count; i-- > first;) {
		struct ppe_sched_group *group = rotation->active.items[i];
		const size_t size = group->constraints.count * sizeof(*group->assigned);

		at -= group->constraints.count;
		if (size && is_followed(rotation, group))
			group->assigned = memcpy(ppe_alloc(rotation->arena, size),
						 rotation->assignment.counters + at, size);
	}
}

static double whole_share(const struct ppe_sched_group *group)
{
	return group->counters.general || group->counters.free_running ? 1 : NAN;
}

/* Each flexible group is first in one rotation, and the rotations last equally long. */
static void rotate(struct rotation *rotation)
{
	struct ppe_pmu_state pinned = rotation->state;
	const size_t count = rotation->flexible.count, pinned_groups = rotation->active.count;
	bool are_all_active = false;

	keep_assignment(rotation, 0);
	for (size_t first = 0; first < count; first++) {
		for (size_t i = 0; i < count; i++) {
			struct ppe_sched_group *group =
				rotation->flexible.items[(first + i) % count];

			if (!sched_in(rotation, group))
				break;
			if (!i && !are_all_active)
				keep_assignment(rotation, pinned_groups);
			group->share += is_followed(rotation, group);
		}
		/* Groups that never rotate must not be shown on one counter. */
		if (!first && rotation->active.count == pinned_groups + count) {
			are_all_active = true;
			keep_assignment(rotation, 0);
		}
		rotation->active.count = pinned_groups;
		pinned.active.items = rotation->state.active.items;
		pinned.active.capacity = rotation->state.active.capacity;
		rotation->state = pinned;
	}
	for (size_t i = 0; i < count; i++)
		if (is_followed(rotation, rotation->flexible.items[i]))
			rotation->flexible.items[i]->share /= (double)count;
}

static void multiplex_on(struct rotation *rotation, const struct ppe_cpuset *cpus, bool system_wide)
{
	rotation->cpus = cpus;
	rotation->flexible.count = rotation->active.count = 0;
	start_state(rotation->arena, &rotation->state, rotation->watchdog, system_wide);
	for (size_t i = 0; i < rotation->groups.count; i++) {
		struct ppe_sched_group *group = rotation->groups.items[i];

		if (group->pinned && ppe_cpuset_within(cpus, group->cpus) &&
		    sched_in(rotation, group) && is_followed(rotation, group))
			group->share = whole_share(group);
	}
	for (size_t i = 0; i < rotation->groups.count; i++) {
		struct ppe_sched_group *group = rotation->groups.items[i];

		if (group->pinned || !ppe_cpuset_within(cpus, group->cpus))
			continue;
		if (group->constraints.count)
			PPE_PUSH(rotation->arena, &rotation->flexible, group);
		else if (is_followed(rotation, group) && can_go_on(&rotation->state, group))
			group->share = whole_share(group);
	}
	rotate(rotation);
}

void ppe_multiplex(struct ppe_arena *arena, bool system_wide, struct ppe_sched_group *groups,
		   size_t count)
{
	struct ppe_map by_pmu = { 0 }, done = { 0 }, cpusets = { 0 };

	for (size_t i = 0; i < count; i++) {
		struct ppe_sched_group *group = &groups[i];
		struct rotation *rotation = ppe_map_entry(
			arena, &by_pmu, (struct ppe_key){ .a = (uintptr_t)group->pmu },
			sizeof(*rotation));

		group->share = group->pmu ? 0 : 1;
		rotation->arena = arena;
		rotation->watchdog |= group->counters.watchdog;
		PPE_PUSH(arena, &rotation->groups, group);
	}
	for (size_t i = 0; i < count; i++) {
		struct ppe_sched_group *group = &groups[i];
		const struct ppe_key pmu = { .a = (uintptr_t)group->pmu };
		void **seen = ppe_map_at(
			arena, &done,
			(struct ppe_key){ pmu.a, ppe_cpuset_key(arena, &cpusets, group->cpus), 0 });

		if (*seen || !group->pmu)
			continue;
		*seen = group;
		multiplex_on(ppe_map_find(&by_pmu, pmu), group->cpus, system_wide);
	}
}
