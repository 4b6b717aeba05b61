#include "driver/core/simulate.h"

#include <errno.h>

/* Keeps the refusal, if there is one. Returns whether the kernel stops there. */
static bool stops_at(struct ppe_attempt *attempt, const struct ppe_opening *opening,
		     const struct ppe_refusal *refusal)
{
	if (!refusal)
		return false;
	PPE_PUSH(opening->call->arena, &attempt->errors,
		 ((struct ppe_open_error){ .member = opening->index, .refusal = refusal }));
	return refusal->error;
}

static void reach(struct ppe_opening *opening, const struct ppe_member *member)
{
	opening->member = member;
	opening->attr = &member->attr;
	opening->pmu = member->pmu;
	opening->driver = ppe_driver_of(opening->call, member->pmu);
}

/* perf_init_event() */
static void find_driver(struct ppe_opening *opening)
{
	const struct ppe_member *member = &opening->group[opening->index];

	reach(opening, member);
	if (opening->driver->forward) {
		struct ppe_member passed = *member;

		passed.pmu = opening->driver->forward(opening, &passed.attr);
		if (passed.pmu)
			reach(opening, memcpy(PPE_NEW(opening->call->arena, struct ppe_member),
					      &passed, sizeof(passed)));
	}
	opening->raw = ppe_raw_event_of(opening);
	opening->role = ppe_role_of(opening->call, opening->driver, opening->pmu,
				    opening->attr->type, opening->attr->config);
	if (opening->driver->role_when_opened)
		opening->role |= opening->driver->role_when_opened(opening);
}

static bool driver_accepts(struct ppe_attempt *attempt, const struct ppe_opening *opening)
{
	if (stops_at(attempt, opening, ppe_check_before_driver(opening)))
		return false;

	for (ppe_check *const *check = opening->driver->checks; check && *check; check++)
		if (stops_at(attempt, opening, (*check)(opening)))
			return false;
	return true;
}

static void join_group(struct ppe_opening *opening)
{
	struct ppe_siblings *siblings = &opening->siblings;

	if (!siblings->leader) {
		siblings->leader = opening->member;
		siblings->leader_driver = opening->driver;
		siblings->leader_role = opening->role;
	}
	siblings->roles |= opening->role;
	if (!siblings->hardware && !ppe_is_software_context(opening->pmu)) {
		siblings->hardware = opening->pmu;
		siblings->forwarded =
			ppe_is_forwarded(opening) ? &opening->group[opening->index] : NULL;
	}
	if (opening->pmu->kind == PPE_PMU_AUX && !siblings->aux_pmu)
		siblings->aux_pmu = opening->pmu;
}

/* Breakpoints that follow groups onto different core types do not share registers. */
static bool takes_breakpoint_slot(const struct ppe_member *member)
{
	return member->attr.bp_type && ppe_cpuset_equal(member->cpus, member->pmu->cpus);
}

static bool takes_counter(const struct ppe_opening *opening)
{
	const struct ppe_pmu *hardware = opening->siblings.hardware;

	return opening->driver->counters && !(opening->role & PPE_ROLE_METRIC) &&
	       (hardware ? hardware == opening->pmu && !opening->driver->second_event_error :
			   !ppe_is_software_context(opening->pmu));
}

static void add_constraint(struct ppe_sched_group *group, const struct ppe_opening *opening)
{
	struct ppe_event_constraint constraint = { .member = opening->index };

	if (!group->constraints.count)
		group->counters = opening->driver->counters(opening);
	constraint.counters = group->counters.general;
	if (!constraint.counters)
		return;
	if (opening->raw.mapping != PPE_MAPPED)
		constraint.counters |=
			opening->attr->type == PPE_TYPE_HARDWARE ? group->counters.fixed : 0;
	else if (opening->driver->constrain)
		opening->driver->constrain(opening, &constraint);
	if (constraint.counters || constraint.by_later_member)
		PPE_PUSH(opening->call->arena, &group->constraints, constraint);
}

/* Fills in the attempt, but for what the scheduler says. Returns what the members add up to. */
static struct ppe_siblings open_members(const struct ppe_simulation *sim,
					const struct ppe_member *members, size_t count,
					bool with_constraints, struct ppe_attempt *attempt)
{
	struct ppe_opening opening = { .call = sim->call,
				       .target = sim->target,
				       .assumptions = &attempt->assumptions,
				       .group = members,
				       .group_size = count,
				       .in_use = sim->in_use };
	struct ppe_sched_group *group = &attempt->group;

	*group = (struct ppe_sched_group){ .cpus = members->cpus,
					   .constraints = group->constraints,
					   .pinned = members->attr.pinned,
					   .exclusive = members->attr.exclusive };
	attempt->errors.count = group->constraints.count = 0;
	for (; opening.index < count; opening.index++) {
		find_driver(&opening);
		if (driver_accepts(attempt, &opening)) {
			if (with_constraints && takes_counter(&opening))
				add_constraint(group, &opening);
			if (!stops_at(attempt, &opening, ppe_check_after_driver(&opening)))
				opening.in_use.breakpoints += takes_breakpoint_slot(opening.member);
		}
		join_group(&opening);
	}
	group->pmu = opening.siblings.hardware;
	attempt->in_use = opening.in_use;
	return opening.siblings;
}

static struct ppe_attempt open_on_idle_machine(const struct ppe_call *call,
					       const struct ppe_member *members, size_t count)
{
	struct ppe_target target = { 0 };
	const struct ppe_simulation sim = ppe_start_simulation(call, &target);
	struct ppe_attempt attempt = { 0 };

	open_members(&sim, members, count, true, &attempt);
	return attempt;
}

struct ppe_sched_group ppe_sched_group_of(const struct ppe_call *call,
					  const struct ppe_member *members, size_t count)
{
	return open_on_idle_machine(call, members, count).group;
}

struct ppe_event_constraint ppe_constraint_of(const struct ppe_call *call,
					      const struct ppe_member *member,
					      struct ppe_hw_counters *counters)
{
	const struct ppe_sched_group group = ppe_sched_group_of(call, member, 1);

	if (group.counters.general || group.counters.free_running)
		*counters = group.counters;
	return group.constraints.count ? group.constraints.items[0] :
					 (struct ppe_event_constraint){ 0 };
}

/* The kernel validates a group as each member joins, before a later one narrows a constraint. */
static size_t member_refused(const struct ppe_simulation *sim, const struct ppe_member *members,
			     size_t count, const struct ppe_attempt *attempt, size_t conflicting)
{
	struct ppe_attempt part = { .assumptions = attempt->assumptions };
	bool is_narrowed = false;
	size_t member;

	for (size_t i = 0; i < attempt->group.constraints.count; i++)
		is_narrowed |= attempt->group.constraints.items[i].by_later_member;
	for (member = conflicting; is_narrowed && member + 1 < count && member < PPE_MAX_COUNTERS;
	     member++) {
		open_members(sim, members, member + 1, true, &part);
		if (ppe_validate_group(sim->call->arena, &part.group, &part.scratch))
			break;
	}
	return member;
}

static bool is_refused(const struct ppe_attempt *attempt)
{
	for (size_t i = 0; i < attempt->errors.count; i++)
		if (attempt->errors.items[i].refusal->error)
			return true;
	return false;
}

static void schedule(const struct ppe_simulation *sim, const struct ppe_member *members,
		     size_t count, struct ppe_attempt *attempt)
{
	struct ppe_arena *arena = sim->call->arena;
	const struct ppe_schedule_failure *failure =
		ppe_validate_group(arena, &attempt->group, &attempt->scratch);
	struct ppe_refusal *refusal;
	size_t member = 0;

	if (!failure && !is_refused(attempt))
		failure = ppe_schedule_group(arena, &sim->scheduler, &attempt->group,
					     &attempt->scratch);
	if (!failure)
		return;
	if (failure->cause != PPE_BY_EXCLUSIVE)
		member = failure->constraints.items[failure->conflict.constraint].member;
	refusal = PPE_NEW(arena, struct ppe_refusal);
	refusal->pmu = attempt->group.pmu;
	refusal->code =
		failure->cause == PPE_BY_WATCHDOG ? PPE_CODE_WATCHDOG : PPE_CODE_NEVER_SCHEDULED;
	if (failure->cause == PPE_TOO_MANY) {
		refusal->error = EINVAL;
		refusal->code = failure->conflict.need ? PPE_CODE_TOO_FEW_REGISTERS :
							 PPE_CODE_TOO_FEW_COUNTERS;
		member = member_refused(sim, members, count, attempt, member);
	}
	PPE_PUSH(arena, &attempt->errors,
		 ((struct ppe_open_error){
			 .member = member, .refusal = refusal, .failure = failure }));
}

/* In the scenario that the attempt's `assumptions` give. */
static void open_group(const struct ppe_simulation *sim, const struct ppe_member *members,
		       size_t count, struct ppe_attempt *attempt)
{
	/* One event always fits on a PMU that no pinned group holds. */
	const bool may_not_fit = count > 1 || members->attr.pinned || sim->scheduler.pinned.count;
	const struct ppe_siblings all = open_members(sim, members, count, may_not_fit, attempt);

	if (may_not_fit && attempt->group.pmu)
		schedule(sim, members, count, attempt);
	if (is_refused(attempt))
		return;
	attempt->in_use.roles |= all.roles;
	for (size_t i = 0; all.aux_pmu && i < count; i++)
		ppe_use_aux_pmu(sim->call->arena, &attempt->in_use, &members[i]);
}

/*
 * The search over assumptions. Where the machine's files leave a fact open, a driver's rule calls
 * ppe_assume() and goes on with the answer. A scenario is one set of answers, as a mask. The group
 * is opened again in each scenario of the assumptions that were consulted, until no run consults a
 * new one. An error is certain if every scenario has it. Otherwise it depends on each assumption
 * whose answer alone makes it come or go. This is supervaluation (van Fraassen, 1966), with the
 * scenarios found on demand.
 *
 * Take a group of five general events on a Skylake whose SMT state is unknown. The first run
 * consults PPE_ASSUMPTION_SMT_OFF_IN_FIRMWARE, gets "no", has four counters, and ends in EINVAL.
 * The second gets "yes", has eight, and opens. So the EINVAL depends on that assumption, and the
 * verdict is a note.
 */
struct scenarios {
	unsigned int consulted;
	struct ppe_open_errors *errors; /* by scenario */
};

static bool is_possible(const struct scenarios *scenarios, unsigned int assumed)
{
	return !(assumed & ~scenarios->consulted);
}

/* With another answer, a driver may consult a further assumption. */
static void try_all(const struct ppe_simulation *sim, const struct ppe_member *members,
		    size_t count, struct scenarios *scenarios)
{
	for (unsigned int tried = 0; tried != scenarios->consulted;) {
		unsigned int consulted = scenarios->consulted;

		for (unsigned int assumed = 1; assumed <= consulted; assumed++) {
			struct ppe_attempt attempt = { .assumptions.assumed = assumed };

			if (assumed & ~consulted || !(assumed & ~tried))
				continue;
			open_group(sim, members, count, &attempt);
			scenarios->errors[assumed] = attempt.errors;
			scenarios->consulted |= attempt.assumptions.consulted;
		}
		tried = consulted;
	}
}

/* To the caller of perf_event_open, two refusals of a member with one errno are the same. */
static bool has_like(struct ppe_open_errors errors, const struct ppe_open_error *error)
{
	for (size_t i = 0; i < errors.count; i++) {
		const struct ppe_open_error *other = &errors.items[i];

		if (other->refusal->error == error->refusal->error &&
		    (other->refusal->error || other->refusal->code == error->refusal->code) &&
		    (other->member == error->member || (other->failure && error->failure)))
			return true;
	}
	return false;
}

static unsigned int assumptions_about(const struct scenarios *scenarios,
				      const struct ppe_open_error *error)
{
	unsigned int assumptions = 0;

	for (unsigned int assumed = 0; assumed <= scenarios->consulted; assumed++)
		for (unsigned int assumption = 1; assumption <= assumed; assumption <<= 1)
			if (assumed & assumption && is_possible(scenarios, assumed) &&
			    has_like(scenarios->errors[assumed], error) !=
				    has_like(scenarios->errors[assumed ^ assumption], error))
				assumptions |= assumption;
	return assumptions;
}

static struct ppe_open_errors merge_scenarios(const struct ppe_simulation *sim,
					      const struct ppe_member *members, size_t count,
					      const struct ppe_attempt *first)
{
	struct ppe_arena *arena = sim->call->arena;
	struct scenarios scenarios = { first->assumptions.consulted,
				       PPE_NEW_ARRAY(arena, struct ppe_open_errors,
						     PPE_ALL_ASSUMPTIONS + 1) };
	struct ppe_open_errors all = { 0 };

	scenarios.errors[0] = first->errors;
	try_all(sim, members, count, &scenarios);
	for (unsigned int assumed = 0; assumed <= scenarios.consulted; assumed++) {
		for (size_t i = 0; i < scenarios.errors[assumed].count; i++) {
			struct ppe_open_error error = scenarios.errors[assumed].items[i];

			if (assumed && has_like(all, &error))
				continue;
			error.assumptions = assumptions_about(&scenarios, &error);
			PPE_PUSH(arena, &all, error);
		}
	}
	return all;
}

static struct ppe_open_errors simulate_with(const struct ppe_simulation *sim,
					    const struct ppe_member *members, size_t count,
					    struct ppe_attempt *attempt)
{
	attempt->assumptions = (struct ppe_assumptions){ 0 };
	open_group(sim, members, count, attempt);
	return attempt->assumptions.consulted ? merge_scenarios(sim, members, count, attempt) :
						attempt->errors;
}

static bool runs(struct ppe_open_errors errors)
{
	for (size_t i = 0; i < errors.count; i++)
		if (errors.items[i].refusal->error || errors.items[i].failure)
			return false;
	return true;
}

struct ppe_open_errors ppe_simulate_and_keep(struct ppe_simulation *sim,
					     const struct ppe_member *members, size_t count)
{
	struct ppe_attempt *attempt = &sim->latest;
	const struct ppe_open_errors errors = simulate_with(sim, members, count, attempt);

	sim->in_use = attempt->in_use;
	if (attempt->group.pinned && attempt->group.pmu && runs(errors))
		ppe_pin_group(sim->call->arena, &sim->scheduler, &attempt->group);
	return errors;
}

struct ppe_open_errors ppe_simulate_open(const struct ppe_simulation *sim,
					 const struct ppe_member *members, size_t count)
{
	struct ppe_attempt attempt = { 0 };

	return simulate_with(sim, members, count, &attempt);
}
