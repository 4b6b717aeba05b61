#include "verdict/plan/turns.h"

#include "verdict/misfit.h"
#include "verdict/open-group.h"

#include <math.h>

struct runner {
	struct ppe_group group;
	size_t first; /* the leader's index */
	struct ppe_event_constraints constraints;
	bool is_pinned, is_exclusive;
	size_t turns;
};

/* The groups that compete for one PMU. */
struct rota {
	struct ppe_hw_counters counters;
	PPE_VECTOR(struct runner *) runners;
	struct ppe_event_constraints on; /* those that have counters now */
	struct ppe_assignment assignment;
};

struct foresight {
	const struct ppe_call *call;
	struct ppe_placement *placements;
	struct ppe_map by_pmu, counter_names;
	PPE_VECTOR(struct rota *) rotas;
};

static void set_share(struct foresight *foresight, const struct runner *runner, double share)
{
	for (size_t i = 0; i < runner->group.count; i++)
		foresight->placements[runner->first + i].share = share;
}

static bool is_refused(struct ppe_group group)
{
	for (size_t i = 0; i < group.count; i++)
		if (group.events[i]->verdict && group.events[i]->verdict->public.error_number &&
		    group.events[i]->verdict->code != PPE_CODE_PERMISSION)
			return true;
	return false;
}

static void enrol(struct foresight *foresight, struct ppe_group group)
{
	struct ppe_arena *arena = foresight->call->arena;
	struct runner *runner = PPE_NEW(arena, struct runner);
	const unsigned int letters = group.events[0]->modifiers.letters;
	const struct ppe_event *hardware = NULL;
	struct ppe_hw_counters counters = { 0 };
	struct rota *rota;

	*runner = (struct runner){ .group = group,
				   .first = group.events[0]->leader,
				   .is_pinned = letters & PPE_MOD_PINNED,
				   .is_exclusive = letters & PPE_MOD_EXCLUSIVE };
	if (is_refused(group))
		return;
	for (size_t i = 0; i < group.count; i++) {
		struct ppe_event_constraint constraint;
		struct ppe_member member;

		if (ppe_is_software_context(group.events[i]->pmu) ||
		    group.events[i]->modifiers.letters & PPE_MOD_RETIRE_LATENCY)
			continue;
		hardware = group.events[i];
		ppe_describe_member(hardware, &member);
		constraint = ppe_constraint_of(foresight->call, &member, &counters);
		constraint.member = runner->first + i;
		if (constraint.counters)
			PPE_PUSH(arena, &runner->constraints, constraint);
	}
	if (!runner->constraints.count) {
		set_share(foresight, runner,
			  !hardware || counters.general || counters.free_running ? 1 : NAN);
		return;
	}
	rota = ppe_map_entry(arena, &foresight->by_pmu,
			     (struct ppe_key){ .a = (uintptr_t)hardware->pmu }, sizeof(*rota));
	if (!rota->runners.count)
		PPE_PUSH(arena, &foresight->rotas, rota);
	rota->counters = counters;
	PPE_PUSH(arena, &rota->runners, runner);
}

/* group_sched_in() */
static bool goes_on(struct ppe_arena *arena, struct rota *rota, const struct runner *runner)
{
	size_t before = rota->on.count;

	for (size_t i = 0; i < runner->constraints.count; i++)
		PPE_PUSH(arena, &rota->on, runner->constraints.items[i]);
	if (ppe_assign_counters(&rota->counters, true, rota->on.items, rota->on.count,
				&rota->assignment, NULL))
		return true;
	rota->on.count = before;
	return false;
}

static void name_counters(struct foresight *foresight, const struct rota *rota,
			  const struct runner *runner)
{
	for (size_t i = rota->on.count - runner->constraints.count; i < rota->on.count; i++) {
		const uint64_t taken = rota->assignment.counters[i];
		void **name = ppe_map_at(
			foresight->call->arena, &foresight->counter_names,
			(struct ppe_key){ taken, (uintptr_t)rota->counters.fixed_names, 0 });

		if (!*name)
			*name = (void *)ppe_name_counters(foresight->call->arena, &rota->counters,
							  taken);
		foresight->placements[rota->on.items[i].member].counter = *name;
	}
}

/*
 * At each tick the kernel puts flexible groups on until one finds no room, and then moves the first
 * to the back: merge_sched_in(), perf_rotate_context().
 */
static void rotate(struct foresight *foresight, struct rota *rota, struct runner **flexible,
		   size_t count)
{
	const size_t held = rota->on.count;

	for (size_t first = 0; first < count; first++) {
		rota->on.count = held;
		for (size_t i = 0; i < count; i++) {
			struct runner *runner = flexible[(first + i) % count];

			if ((i && (runner->is_exclusive || flexible[first]->is_exclusive)) ||
			    !goes_on(foresight->call->arena, rota, runner))
				break;
			runner->turns++;
			if (!i)
				name_counters(foresight, rota, runner);
		}
	}
}

/* Follows the groups that count on all of `cpus`, and settles those that have just these. */
static void run_on(struct foresight *foresight, struct rota *rota, const struct ppe_cpuset *cpus)
{
	struct ppe_arena *arena = foresight->call->arena;
	PPE_VECTOR(struct runner *) flexible = { 0 };
	bool has_pinned = false, is_held_alone = false;

	rota->on.count = 0;
	if (rota->counters.watchdog)
		PPE_PUSH(arena, &rota->on,
			 ((struct ppe_event_constraint){ .counters = rota->counters.watchdog }));
	for (size_t i = 0; i < rota->runners.count; i++) {
		struct runner *runner = rota->runners.items[i];

		runner->turns = 0;
		if (!ppe_cpuset_within(cpus, runner->group.events[0]->cpus))
			continue;
		if (!runner->is_pinned) {
			PPE_PUSH(arena, &flexible, runner);
		} else if (!is_held_alone && !(runner->is_exclusive && has_pinned) &&
			   goes_on(arena, rota, runner)) {
			/* group_can_go_on() */
			has_pinned = true;
			is_held_alone = runner->is_exclusive;
			name_counters(foresight, rota, runner);
			set_share(foresight, runner, 1);
		}
	}
	if (!is_held_alone)
		rotate(foresight, rota, flexible.items, flexible.count);
	for (size_t i = 0; i < flexible.count; i++)
		if (ppe_cpuset_equal(cpus, flexible.items[i]->group.events[0]->cpus))
			set_share(foresight, flexible.items[i],
				  (double)flexible.items[i]->turns / (double)flexible.count);
}

void ppe_foresee_turns(struct ppe_job *job, struct ppe_placement *placements)
{
	struct foresight foresight = { .call = &job->call, .placements = placements };
	struct ppe_map done = { 0 }, cpusets = { 0 };

	for (size_t i = 0; i < job->events.count; i++)
		placements[i].counter = "";
	for (struct ppe_group group = { 0 }; ppe_next_group(&job->events, &group);)
		enrol(&foresight, group);
	for (size_t i = 0; i < foresight.rotas.count; i++) {
		struct rota *rota = foresight.rotas.items[i];

		for (size_t j = 0; j < rota->runners.count; j++) {
			const struct ppe_cpuset *cpus =
				rota->runners.items[j]->group.events[0]->cpus;
			void **seen = ppe_map_at(
				job->call.arena, &done,
				(struct ppe_key){
					i, ppe_cpuset_key(job->call.arena, &cpusets, cpus), 0 });

			if (*seen)
				continue;
			*seen = rota;
			run_on(&foresight, rota, cpus);
		}
	}
}
