#include "driver/core/simulate.h"

#include "base/text.h"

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
		group->counters = ppe_counters_of(opening);
	constraint.counters = group->counters.general;
	if (!constraint.counters && !group->counters.fixed)
		return;
	if (opening->raw.mapping != PPE_MAPPED)
		constraint.counters |=
			opening->attr->type == PPE_TYPE_HARDWARE ? group->counters.fixed : 0;
	else if (opening->driver->constrain)
		opening->driver->constrain(opening, &constraint);
	if (constraint.counters || constraint.by_later_member || !group->counters.general)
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

static struct ppe_sched_group open_on_idle_machine(const struct ppe_call *call,
						   const struct ppe_member *members, size_t count,
						   bool measures)
{
	struct ppe_target target = { 0 };
	const struct ppe_simulation sim = ppe_start_simulation(call, &target);
	struct ppe_attempt attempt = { .assumptions.measures = measures };

	open_members(&sim, members, count, true, &attempt);
	return attempt.group;
}

struct ppe_sched_group ppe_sched_group_of(const struct ppe_call *call,
					  const struct ppe_member *members, size_t count)
{
	return open_on_idle_machine(call, members, count, false);
}

struct ppe_event_constraint ppe_constraint_of(const struct ppe_call *call,
					      const struct ppe_member *member,
					      struct ppe_hw_counters *counters)
{
	const struct ppe_sched_group group = open_on_idle_machine(call, member, 1, true);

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

/* validate_event() of arm_pmu.c passes over a disabled leader that no exec will enable. */
static const struct ppe_schedule_failure *validate(const struct ppe_simulation *sim,
						   struct ppe_attempt *attempt)
{
	struct ppe_arena *arena = sim->call->arena;
	const struct ppe_schedule_failure *failure =
		ppe_validate_group(arena, &attempt->group, &attempt->scratch);
	struct ppe_sched_group members = attempt->group;
	struct ppe_schedule_failure *unchecked;

	if (!failure || !sim->target->disables_leaders || members.constraints.items[0].member ||
	    !(ppe_driver_of(sim->call, members.pmu)->capabilities & PPE_CAP_SKIPS_DISABLED))
		return failure;
	members.constraints.items++;
	members.constraints.count--;
	if (ppe_validate_group(arena, &members, &(struct ppe_pmu_state){ 0 }))
		return failure;
	unchecked = memcpy(PPE_NEW(arena, struct ppe_schedule_failure), failure, sizeof(*failure));
	unchecked->cause = PPE_BY_ITSELF;
	return unchecked;
}

static void schedule(const struct ppe_simulation *sim, const struct ppe_member *members,
		     size_t count, struct ppe_attempt *attempt)
{
	struct ppe_arena *arena = sim->call->arena;
	const struct ppe_schedule_failure *failure = validate(sim, attempt);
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

static bool may_have_few_counters(const struct ppe_call *call, struct ppe_pmu *pmu)
{
	return pmu->kind == PPE_PMU_CORE &&
	       (ppe_platform(call) == PPE_GUEST ||
		ppe_found_on(call, pmu, false)->general_source != PPE_FACT_ASSUMED);
}

/* A constraint may name general counters that a guest lacks, and the driver then uses them. */
static void check_counters_exist(const struct ppe_simulation *sim, struct ppe_attempt *attempt)
{
	const struct ppe_sched_group *group = &attempt->group;
	const uint64_t absent = ppe_absent_counters(&group->counters);
	struct ppe_arena *arena = sim->call->arena;
	struct ppe_assignment assignment;
	struct ppe_pmu_state state;
	uint64_t wanted = 0;

	for (size_t i = 0; i < group->constraints.count; i++)
		wanted |= group->constraints.items[i].counters;
	if (!group->pmu || !(wanted & absent))
		return;
	state = ppe_pinned_state(arena, &sim->scheduler, group);
	if (!ppe_assign_beside(arena, &state, group, &assignment))
		return;
	for (size_t i = 0; i < group->constraints.count; i++) {
		const uint64_t taken = assignment.counters[state.active.count + i];
		struct ppe_refusal *refusal;

		if (!(taken & absent))
			continue;
		refusal = PPE_NEW(arena, struct ppe_refusal);
		refusal->code = PPE_CODE_COUNTS_NOTHING;
		refusal->pmu = group->pmu;
		refusal->reason = ppe_sprintf(
			arena,
			"this opens and counts nothing: the driver puts it on %s, which %s does not have",
			ppe_name_counters(arena, &group->counters, taken), group->pmu->name);
		PPE_PUSH(arena, &attempt->errors,
			 ((struct ppe_open_error){ .member = group->constraints.items[i].member,
						   .refusal = refusal }));
	}
}

/* A group that does not open is not also one that never runs. */
static void forget_starvation(struct ppe_open_errors *errors)
{
	size_t kept = 0;

	for (size_t i = 0; i < errors->count; i++)
		if (errors->items[i].refusal->code != PPE_CODE_NEVER_SCHEDULED)
			errors->items[kept++] = errors->items[i];
	errors->count = kept;
}

/* In the scenario that the attempt's `assumptions` give. */
static void open_group(const struct ppe_simulation *sim, const struct ppe_member *members,
		       size_t count, struct ppe_attempt *attempt)
{
	/* One event fits on a PMU that no pinned group holds, unless it has very few counters. */
	const bool may_not_fit = count > 1 || members->attr.pinned || sim->scheduler.pinned.count ||
				 may_have_few_counters(sim->call, members->pmu);
	const struct ppe_siblings all = open_members(sim, members, count, may_not_fit, attempt);

	if (may_not_fit && attempt->group.pmu)
		schedule(sim, members, count, attempt);
	if (is_refused(attempt)) {
		forget_starvation(&attempt->errors);
		return;
	}
	check_counters_exist(sim, attempt);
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
struct scenario {
	unsigned int assumed;
	struct ppe_open_errors errors;
};

struct scenarios {
	unsigned int consulted;
	PPE_VECTOR(struct scenario) tried;
};

/* With another answer, a driver may consult a further assumption. */
static void try_all(const struct ppe_simulation *sim, const struct ppe_member *members,
		    size_t count, struct scenarios *scenarios)
{
	for (unsigned int tried = 0; tried != scenarios->consulted;) {
		const unsigned int consulted = scenarios->consulted;

		/* Each subset of `consulted`, in rising order. */
		for (unsigned int assumed = 0; (assumed = (assumed - consulted) & consulted);) {
			struct ppe_attempt attempt = { .assumptions.assumed = assumed };

			if (!(assumed & ~tried))
				continue;
			open_group(sim, members, count, &attempt);
			PPE_PUSH(sim->call->arena, &scenarios->tried,
				 ((struct scenario){ assumed, attempt.errors }));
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

	for (size_t i = 0; i < scenarios->tried.count; i++) {
		for (size_t j = 0; j < i; j++) {
			const struct scenario *a = &scenarios->tried.items[i],
					      *b = &scenarios->tried.items[j];

			if (__builtin_popcount(a->assumed ^ b->assumed) == 1 &&
			    has_like(a->errors, error) != has_like(b->errors, error))
				assumptions |= a->assumed ^ b->assumed;
		}
	}
	return assumptions;
}

static bool stops_group(const struct ppe_open_error *error)
{
	return error->refusal->error || error->failure ||
	       error->refusal->code == PPE_CODE_NEVER_SCHEDULED;
}

static bool runs(struct ppe_open_errors errors)
{
	for (size_t i = 0; i < errors.count; i++)
		if (stops_group(&errors.items[i]))
			return false;
	return true;
}

static bool runs_in_any(const struct scenarios *scenarios)
{
	for (size_t i = 0; i < scenarios->tried.count; i++)
		if (runs(scenarios->tried.items[i].errors))
			return true;
	return false;
}

/* Nearly every group could fail on a guest with two counters, so that alone is no error. */
static struct ppe_open_errors merge_scenarios(const struct ppe_simulation *sim,
					      const struct ppe_member *members, size_t count,
					      const struct ppe_attempt *first)
{
	struct ppe_arena *arena = sim->call->arena;
	struct scenarios scenarios = { .consulted = first->assumptions.consulted };
	struct ppe_open_errors all = { 0 };

	PPE_PUSH(arena, &scenarios.tried, ((struct scenario){ 0, first->errors }));
	try_all(sim, members, count, &scenarios);
	for (size_t i = 0; i < scenarios.tried.count; i++) {
		const struct scenario *scenario = &scenarios.tried.items[i];

		for (size_t j = 0; j < scenario->errors.count; j++) {
			struct ppe_open_error error = scenario->errors.items[j];

			if (scenario->assumed && has_like(all, &error))
				continue;
			error.assumptions = assumptions_about(&scenarios, &error);
			all.assumptions |= error.assumptions;
			/* A group that is refused in the other scenarios does not count there
			 * either. */
			if (!error.refusal->error && stops_group(&error) &&
			    !runs_in_any(&scenarios))
				error.assumptions = 0;
			error.is_unlikely = scenario->assumed & PPE_ASSUMPTION_FEWEST_COUNTERS;
			if (!error.is_unlikely || sim->keeps_unlikely_errors)
				PPE_PUSH(arena, &all, error);
		}
	}
	return all;
}

static struct ppe_open_errors simulate_once(const struct ppe_simulation *sim,
					    const struct ppe_member *members, size_t count,
					    struct ppe_attempt *attempt, bool measures)
{
	attempt->assumptions = (struct ppe_assumptions){ .measures = measures };
	open_group(sim, members, count, attempt);
	return attempt->assumptions.consulted ? merge_scenarios(sim, members, count, attempt) :
						attempt->errors;
}

/* The live kernel is asked about its counters only once an answer depends on them. */
static struct ppe_open_errors simulate_with(const struct ppe_simulation *sim,
					    const struct ppe_member *members, size_t count,
					    struct ppe_attempt *attempt)
{
	const struct ppe_open_errors errors = simulate_once(sim, members, count, attempt, false);

	if (errors.assumptions & (PPE_ASSUMPTIONS_OF_COUNTERS | PPE_ASSUMPTION_HIDDEN_FROM_GUEST) &&
	    ppe_reader_is_live(&sim->call->machine->reader))
		return simulate_once(sim, members, count, attempt, true);
	return errors;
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
