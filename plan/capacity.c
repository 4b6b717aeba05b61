#include "plan/capacity.h"

enum { RANK_OF_SLOTS, RANK_OF_AUXILIARY, RANK_OF_OTHERS };

static unsigned int rank_of(const struct ppe_capacity *capacity,
			    const struct ppe_candidate *candidate)
{
	if (capacity->ctx->kind >= PPE_CONTEXT_SAMPLED || candidate->role & PPE_ROLE_SLOTS)
		return RANK_OF_SLOTS;
	if (candidate->role & PPE_ROLE_AUXILIARY)
		return RANK_OF_AUXILIARY;
	/* A driver that hands counters out as it goes must meet the choosiest events first. */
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
};

/* A group that may not fit is taken not to, since a plan can do without it. */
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
	for (size_t i = 0; i < open_errors.count; i++)
		if (fit_by(&open_errors.items[i]) > trial->fit)
			trial->fit = fit_by(&open_errors.items[i]);
}

/* In an arena of its own, or a search would keep the memory of every trial. */
enum ppe_fit ppe_simulate_events(struct ppe_capacity *capacity, const uint32_t *events,
				 size_t count)
{
	const struct ppe_call *lasting = capacity->sim->call;
	struct ppe_arena arena = { 0 };
	const struct ppe_call call = { lasting->machine, &arena };
	struct trial trial = { capacity, *capacity->sim, PPE_FITS };

	if (!ppe_opening_order(capacity, events, count)->count)
		return PPE_FITS;
	if (repeats_a_metric(capacity))
		return PPE_TOO_LARGE;
	trial.sim.call = &call;
	ppe_arena_borrow(lasting->arena, &arena, simulate_trial, &trial);
	return trial.fit;
}

bool ppe_events_fit(void *context, const uint32_t *events, size_t count)
{
	struct ppe_capacity *capacity = context;
	struct ppe_arena *arena = capacity->sim->call->arena;
	const struct ppe_event_set *ordered = ppe_opening_order(capacity, events, count);
	struct ppe_event_constraints *constraints = &capacity->group.constraints;

	constraints->count = 0;
	for (size_t i = 0; i < ordered->count; i++)
		if (capacity->candidates[ordered->items[i]].constraint.counters)
			PPE_PUSH(arena, constraints,
				 capacity->candidates[ordered->items[i]].constraint);
	if (!ppe_counters_suffice(arena, &capacity->pinned, &capacity->group))
		return false;
	return capacity->simulates_each_trial ?
		       ppe_simulate_events(capacity, events, count) == PPE_FITS :
		       !repeats_a_metric(capacity);
}
