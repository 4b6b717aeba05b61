/* Asks the simulation what fits in a group of a PMU context, and sizes events for the packer. */
#include "plan/plan.h"

enum { RANK_OF_SLOTS, RANK_OF_AUXILIARY, RANK_OF_OTHERS };

static unsigned int rank_of(const struct ppe_capacity *capacity,
			    const struct ppe_candidate *candidate)
{
	if (capacity->ctx->kind >= PPE_CONTEXT_SAMPLED || candidate->role & PPE_ROLE_SLOTS)
		return RANK_OF_SLOTS;
	if (candidate->role & PPE_ROLE_AUXILIARY)
		return RANK_OF_AUXILIARY;
	/*
	 * A driver that assigns counters in opening order must meet the most constrained events
	 * first.
	 */
	if (capacity->group.counters.order == PPE_IN_OPENING_ORDER)
		return RANK_OF_OTHERS + (__builtin_popcountll(candidate->constraint.counters) >>
					 candidate->constraint.takes_pair);
	return RANK_OF_OTHERS;
}

void ppe_init_capacity(struct ppe_capacity *capacity, const struct ppe_simulation *sim,
		       const struct ppe_pmu_context *ctx)
{
	const struct ppe_call *call = sim->call;

	*capacity = (struct ppe_capacity){ .sim = sim,
					   .ctx = ctx,
					   .group = { .pmu = ctx->pmu, .cpus = ctx->cpus } };
	capacity->candidates = PPE_NEW_ARRAY(call->arena, struct ppe_candidate, ctx->events.count);
	for (size_t i = 0; i < ctx->events.count; i++) {
		const struct ppe_event *event = ctx->events.items[i].instances.items[0];
		struct ppe_candidate *candidate = &capacity->candidates[i];

		ppe_describe_member(event, &candidate->member);
		if (ctx->is_family) {
			candidate->member.pmu = ctx->pmu;
			candidate->member.cpus = ctx->cpus;
			candidate->member.attr.type = ctx->pmu->type;
		}
		candidate->role = ppe_event_role(call, event);
		if (event->pmu->kind != PPE_PMU_TOOL)
			candidate->constraint = ppe_constraint_of(call, &candidate->member,
								  &capacity->group.counters);
		if (ctx->events.items[i].in_every_group)
			PPE_PUSH(call->arena, &capacity->in_each, i);
	}
	for (size_t i = 0; i < ctx->events.count; i++)
		capacity->candidates[i].rank = rank_of(capacity, &capacity->candidates[i]);
	capacity->pinned = ppe_pinned_state(call->arena, &sim->scheduler, &capacity->group);
}

bool ppe_capacity_is_known(const struct ppe_capacity *capacity)
{
	return capacity->group.counters.general || capacity->group.counters.free_running ||
	       capacity->ctx->pmu->kind == PPE_PMU_SOFTWARE;
}

static void insert_by_rank(struct ppe_capacity *capacity, uint32_t index)
{
	struct ppe_event_set *ordered = &capacity->ordered;
	size_t at = ordered->count;

	PPE_PUSH(capacity->sim->call->arena, ordered, index);
	for (; at &&
	       capacity->candidates[ordered->items[at - 1]].rank > capacity->candidates[index].rank;
	     at--)
		ordered->items[at] = ordered->items[at - 1];
	ordered->items[at] = index;
}

const struct ppe_event_set *ppe_opening_order(struct ppe_capacity *capacity, const uint32_t *events,
					      size_t count)
{
	capacity->ordered.count = 0;
	for (size_t i = 0; i < capacity->in_each.count; i++)
		insert_by_rank(capacity, capacity->in_each.items[i]);
	for (size_t i = 0; i < count; i++)
		insert_by_rank(capacity, events[i]);
	return &capacity->ordered;
}

/* There is one register for each topdown metric. */
static bool repeats_a_metric(const struct ppe_capacity *capacity)
{
	unsigned int metrics = 0;

	for (size_t i = 0; i < capacity->ordered.count; i++) {
		unsigned int metric =
			capacity->candidates[capacity->ordered.items[i]].role & PPE_ROLE_METRIC;

		if (metrics & metric)
			return true;
		metrics |= metric;
	}
	return false;
}

struct trial {
	const struct ppe_capacity *capacity;
	struct ppe_simulation sim;
	enum ppe_fit fit;
	unsigned int assumptions;
};

/* A group that fits only on some assumption counts as too large, since a plan can do without it. */
static enum ppe_fit fit_by(const struct ppe_open_error *open_error)
{
	if (open_error->failure)
		return open_error->failure->cause == PPE_TOO_MANY ? PPE_TOO_LARGE : PPE_NEVER_RUNS;
	if (open_error->refusal->code == PPE_CODE_TOO_BIG)
		return PPE_TOO_LARGE;
	return open_error->refusal->error && !open_error->assumptions ? PPE_IS_REFUSED : PPE_FITS;
}

static void simulate_trial(void *argument)
{
	struct trial *trial = argument;
	const struct ppe_event_set *ordered = &trial->capacity->ordered;
	struct ppe_member *members =
		ppe_alloc(trial->sim.call->arena, ordered->count * sizeof(*members));
	struct ppe_open_errors open_errors;

	for (size_t i = 0; i < ordered->count; i++)
		members[i] = trial->capacity->candidates[ordered->items[i]].member;
	open_errors = ppe_simulate_open(&trial->sim, members, ordered->count);
	trial->assumptions = open_errors.assumptions;
	for (size_t i = 0; i < open_errors.count; i++)
		if (fit_by(&open_errors.items[i]) > trial->fit)
			trial->fit = fit_by(&open_errors.items[i]);
}

/* Each trial has an arena of its own, or a search would keep the memory of them all. */
enum ppe_fit ppe_simulate_events(struct ppe_capacity *capacity, const uint32_t *events,
				 size_t count)
{
	const struct ppe_call *lasting = capacity->sim->call;
	struct ppe_arena arena = { 0 };
	const struct ppe_call call = { lasting->machine, &arena };
	struct trial trial = { capacity, *capacity->sim, PPE_FITS, 0 };

	if (!ppe_opening_order(capacity, events, count)->count)
		return PPE_FITS;
	if (repeats_a_metric(capacity))
		return PPE_TOO_LARGE;
	trial.sim.call = &call;
	ppe_arena_borrow(lasting->arena, &arena, simulate_trial, &trial);
	capacity->assumptions = trial.assumptions;
	return trial.fit;
}

bool ppe_events_fit(void *context, const uint32_t *events, size_t count)
{
	struct ppe_capacity *capacity = context;
	struct ppe_arena *arena = capacity->sim->call->arena;
	const struct ppe_event_set *ordered = ppe_opening_order(capacity, events, count);
	struct ppe_event_constraints *constraints = &capacity->group.constraints;
	struct ppe_assignment assignment;

	constraints->count = 0;
	for (size_t i = 0; i < ordered->count; i++)
		if (capacity->candidates[ordered->items[i]].constraint.counters)
			PPE_PUSH(arena, constraints,
				 capacity->candidates[ordered->items[i]].constraint);
	if (!ppe_assign_beside(arena, &capacity->pinned, &capacity->group, &assignment))
		return false;
	/* An event that has a choice must not be pushed onto a counter that a guest lacks. */
	for (size_t i = 0; constraints->count > 1 && i < constraints->count; i++)
		if (assignment.counters[capacity->pinned.active.count + i] &
		    ppe_absent_counters(&capacity->group.counters))
			return false;
	return capacity->simulates_each_trial ?
		       ppe_simulate_events(capacity, events, count) == PPE_FITS :
		       !repeats_a_metric(capacity);
}

/* The weight of a whole PMU. Any usual number of counters divides it. */
enum { WHOLE = 5040 };
/* Where no counter limits a group, this keeps it well within the 16 KiB of one read(). */
enum { MOST_FREE_MEMBERS = 512 };
enum { MOST_COUNTER_SETS = 32 };

static struct ppe_event_size size_of(const struct ppe_event_constraint *constraint)
{
	int choices = __builtin_popcountll(constraint->counters) >> constraint->takes_pair;

	if (!choices || constraint->counters >> PPE_FIRST_FIXED)
		return (struct ppe_event_size){ 0 };
	for (int i = 0; i < PPE_REGISTERS_AN_EVENT; i++)
		if (constraint->registers[i].kind && constraint->registers[i].count < choices)
			choices = constraint->registers[i].count;
	return (struct ppe_event_size){ 1 + constraint->takes_pair, WHOLE / choices };
}

/* How many of these counters the constraints must take. */
static size_t confined_to(uint64_t counters, const struct ppe_event_constraints *constraints)
{
	size_t count = 0;

	for (size_t i = 0; i < constraints->count; i++)
		if (constraints->items[i].counters && !(constraints->items[i].counters & ~counters))
			count += 1 + constraints->items[i].takes_pair;
	return count;
}

static size_t divide_up(size_t count, size_t each)
{
	return each ? (count + each - 1) / each : 0;
}

static size_t spare_of(uint64_t counters, const struct ppe_event_constraints *taken)
{
	size_t all = __builtin_popcountll(counters), used = confined_to(counters, taken);

	return all > used ? all - used : 0;
}

/*
 * Hall's condition: the events that are confined to a set of counters need that many, over all
 * groups.
 */
static size_t bound_by_counters(const struct ppe_event_constraints *wanted,
				const struct ppe_event_constraints *taken)
{
	uint64_t sets[MOST_COUNTER_SETS];
	size_t set_count = 0, bound = 0;

	for (size_t i = 0; i < wanted->count && set_count < MOST_COUNTER_SETS; i++) {
		size_t at = 0;

		while (at < set_count && sets[at] != wanted->items[i].counters)
			at++;
		sets[at] = wanted->items[i].counters;
		set_count += at == set_count;
	}
	for (size_t i = 0; i < set_count; i++) {
		for (size_t j = 0; j <= i; j++) {
			uint64_t set = sets[i] | sets[j];
			size_t groups = divide_up(confined_to(set, wanted), spare_of(set, taken));

			bound = groups > bound ? groups : bound;
		}
	}
	return bound;
}

/* Each different value needs an extra register of its kind. */
static size_t bound_by_registers(struct ppe_arena *arena,
				 const struct ppe_event_constraints *wanted)
{
	struct ppe_map seen = { 0 };
	size_t bound = 0;

	for (size_t i = 0; i < wanted->count; i++) {
		const struct ppe_register_need *need = &wanted->items[i].registers[0];
		const uintptr_t kind = (uintptr_t)need->kind;
		bool *is_counted;
		size_t *values;

		if (!kind || need->optional || need->unused)
			continue;
		is_counted = ppe_map_entry(arena, &seen, (struct ppe_key){ kind, need->value, 1 },
					   sizeof(*is_counted));
		values =
			ppe_map_entry(arena, &seen, (struct ppe_key){ .a = kind }, sizeof(*values));
		*values += !*is_counted;
		*is_counted = true;
		if (divide_up(*values, need->count) > bound)
			bound = divide_up(*values, need->count);
	}
	return bound;
}

void ppe_measure_problem(const struct ppe_capacity *capacity, struct ppe_pack_problem *problem)
{
	struct ppe_arena *arena = capacity->sim->call->arena;
	struct ppe_event_size *sizes =
		PPE_NEW_ARRAY(arena, struct ppe_event_size, problem->event_count);
	bool *is_seen = PPE_NEW_ARRAY(arena, bool, problem->event_count);
	const uint64_t general = capacity->group.counters.general;
	struct ppe_event_constraints wanted = { 0 }, taken = { 0 };
	size_t by_registers;

	for (size_t i = 0; i < problem->sets.count; i++) {
		for (size_t j = 0; j < problem->sets.items[i].count; j++) {
			uint32_t index = problem->sets.items[i].items[j];

			if (is_seen[index])
				continue;
			is_seen[index] = true;
			sizes[index] = general ? size_of(&capacity->candidates[index].constraint) :
						 (struct ppe_event_size){ 1, 1 };
			PPE_PUSH(arena, &wanted, capacity->candidates[index].constraint);
		}
	}
	for (size_t i = 0; i < capacity->pinned.active.count; i++)
		PPE_PUSH(arena, &taken, capacity->pinned.active.items[i]);
	for (size_t i = 0; i < capacity->in_each.count; i++)
		PPE_PUSH(arena, &taken,
			 capacity->candidates[capacity->in_each.items[i]].constraint);
	problem->sizes = sizes;
	problem->capacity = general ? spare_of(general, &taken) : MOST_FREE_MEMBERS;
	problem->lower_bound = general ? bound_by_counters(&wanted, &taken) :
					 divide_up(wanted.count, MOST_FREE_MEMBERS);
	by_registers = bound_by_registers(arena, &wanted);
	if (by_registers > problem->lower_bound)
		problem->lower_bound = by_registers;
}
