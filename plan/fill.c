/* Fills each PMU context of a plan with groups. */
#include "plan/plan.h"

/*
 * For the search in one PMU context. It takes about 15 ms; docs/limits.md has what it
 * achieves.
 */
enum { EFFORT = 200000, COST_OF_SIMULATING = 4 };

/* A set that gets a group to itself, without the events that go in every group. */
struct standalone_group {
	struct ppe_request_part *owner;
	struct ppe_event_set events;
};

struct filling {
	struct ppe_plan *plan;
	const struct ppe_fill_rules *rules;
	struct ppe_arena *arena;
	struct ppe_pmu_context *ctx;
	struct ppe_capacity capacity;
	struct ppe_pack_problem problem;
	PPE_VECTOR(struct ppe_request_part *) owners; /* by set */
	PPE_VECTOR(struct standalone_group) standalone_groups;
};

static const char *pmu_shown(const struct filling *filling)
{
	return filling->ctx->is_family ?
		       ppe_family_name(&filling->plan->evlist->call, filling->ctx->pmu) :
		       filling->ctx->pmu->name;
}

static struct ppe_event_set without_those_in_each(struct filling *filling,
						  const struct ppe_event_set *events)
{
	struct ppe_event_set rest = { 0 };

	for (size_t i = 0; i < events->count; i++)
		if (!filling->ctx->events.items[events->items[i]].in_every_group)
			PPE_PUSH(filling->arena, &rest, events->items[i]);
	return rest;
}

static enum ppe_fit simulate_alone(struct filling *filling, const struct ppe_event_set *events)
{
	const struct ppe_event_set in_each = filling->capacity.in_each;
	enum ppe_fit fit;

	filling->capacity.in_each.count = 0;
	fit = ppe_simulate_events(&filling->capacity, events->items, events->count);
	filling->capacity.in_each = in_each;
	return fit;
}

static bool add_if_it_fits(struct filling *filling, struct ppe_request_part *part,
			   const struct ppe_event_set *events)
{
	const struct ppe_event_set rest = without_those_in_each(filling, events);

	if (ppe_simulate_events(&filling->capacity, rest.items, rest.count) >
	    filling->rules->worst_fit)
		return false;
	PPE_PUSH(filling->arena, &filling->problem.sets, rest);
	PPE_PUSH(filling->arena, &filling->owners, part);
	return true;
}

static void add_standalone_group(struct filling *filling, struct ppe_request_part *part,
				 struct ppe_event_set events)
{
	PPE_PUSH(filling->arena, &filling->standalone_groups,
		 ((struct standalone_group){ part, events }));
}

static void add_piece(struct filling *filling, struct ppe_request_part *part,
		      struct ppe_event_set events)
{
	if (add_if_it_fits(filling, part, &events))
		return;
	add_standalone_group(filling, part, events);
	if (filling->capacity.in_each.count && simulate_alone(filling, &events) == PPE_FITS)
		ppe_report(
			filling->plan->evlist->report, PPE_CODE_NOT_IN_EVERY_GROUP,
			part->request->span,
			"on %s, '%s' does not fit beside the events that go in every group, so its group is without them",
			pmu_shown(filling),
			ppe_event_shown(
				filling->plan->evlist,
				filling->ctx->events.items[events.items[0]].instances.items[0]));
}

static struct ppe_event_set with_role(struct filling *filling, const struct ppe_event_set *events,
				      unsigned int roles)
{
	struct ppe_event_set found = { 0 };

	for (size_t i = 0; i < events->count; i++)
		if (filling->capacity.candidates[events->items[i]].role & roles)
			PPE_PUSH(filling->arena, &found, events->items[i]);
	return found;
}

static unsigned int excluded_levels(const struct filling *filling, uint32_t index)
{
	return ppe_excluded(filling->ctx->events.items[index].instances.items[0]->modifiers,
			    PPE_MOD_LEVELS);
}

/* Each slots event leads the metrics of its privilege levels. The first takes any others. */
static void add_topdown_pieces(struct filling *filling, struct ppe_request_part *part,
			       const struct ppe_event_set *topdown)
{
	const struct ppe_event_set slots = with_role(filling, topdown, PPE_ROLE_SLOTS);
	const size_t count = filling->rules->packs && slots.count ? slots.count : 1;
	struct ppe_event_set *pieces = PPE_NEW_ARRAY(filling->arena, struct ppe_event_set, count);

	for (size_t i = 0; i < topdown->count; i++) {
		const uint32_t event = topdown->items[i];
		const bool is_slots = filling->capacity.candidates[event].role & PPE_ROLE_SLOTS;
		size_t at = count - 1;

		while (at && (is_slots ? slots.items[at] != event :
					 excluded_levels(filling, slots.items[at]) !=
						 excluded_levels(filling, event)))
			at--;
		PPE_PUSH(filling->arena, &pieces[at], event);
	}
	for (size_t i = 0; i < count; i++)
		add_piece(filling, part, pieces[i]);
}

/* Topdown metrics stay with slots, and an event that needs an auxiliary one keeps it. */
static void add_in_pieces(struct filling *filling, struct ppe_request_part *part)
{
	const unsigned int topdown_roles = PPE_ROLE_SLOTS | PPE_ROLE_METRIC;
	const struct ppe_event_set topdown = with_role(filling, &part->members, topdown_roles);
	const struct ppe_event_set auxiliary =
		with_role(filling, &part->members, PPE_ROLE_AUXILIARY);

	if (topdown.count)
		add_topdown_pieces(filling, part, &topdown);
	for (size_t i = 0; i < part->members.count; i++) {
		struct ppe_event_set piece = { 0 };

		if (filling->capacity.candidates[part->members.items[i]].role & topdown_roles)
			continue;
		PPE_PUSH(filling->arena, &piece, part->members.items[i]);
		if (auxiliary.count && simulate_alone(filling, &piece) == PPE_IS_REFUSED)
			ppe_event_set_add(filling->arena, &piece, &auxiliary);
		add_piece(filling, part, piece);
	}
}

/* A group has one slots counter, so a part with several slots events must be split. */
static void add_part(struct filling *filling, struct ppe_request_part *part)
{
	bool goes_by_vendor = !filling->rules->packs || !ppe_capacity_is_known(&filling->capacity);

	if ((goes_by_vendor && part->request->vendor_says_apart) ||
	    (filling->rules->packs &&
	     with_role(filling, &part->members, PPE_ROLE_SLOTS).count > 1)) {
		add_in_pieces(filling, part);
		return;
	}
	if (add_if_it_fits(filling, part, &part->members))
		return;
	/* A refused set stays apart, since it would make any group fail. Its verdict says why. */
	if (simulate_alone(filling, &part->members) == PPE_IS_REFUSED)
		add_standalone_group(filling, part, part->members);
	else
		add_in_pieces(filling, part);
}

static void add_group(struct filling *filling, const struct ppe_event_set *events)
{
	const struct ppe_event_set *ordered =
		ppe_opening_order(&filling->capacity, events->items, events->count);
	struct ppe_plan_group group = { 0 };

	for (size_t i = 0; i < ordered->count; i++)
		PPE_PUSH(filling->arena, &group.members, ordered->items[i]);
	PPE_PUSH(filling->arena, &filling->ctx->groups, group);
}

static void put_in_group(struct filling *filling, struct ppe_request_part *part, uint32_t group)
{
	ppe_event_set_add(filling->arena, &part->groups, &(struct ppe_event_set){ &group, 1, 1 });
}

/* The events of each group. NULL if the full simulation finds that one does not fit. */
static struct ppe_event_set *join_sets(struct filling *filling, const struct ppe_packing *packing)
{
	struct ppe_event_set *groups =
		PPE_NEW_ARRAY(filling->arena, struct ppe_event_set, packing->group_count);
	struct ppe_capacity *capacity = &filling->capacity;

	for (size_t i = 0; i < filling->problem.sets.count; i++)
		ppe_event_set_add(filling->arena, &groups[packing->group_of[i]],
				  &filling->problem.sets.items[i]);
	for (size_t i = 0;
	     filling->problem.fits && !capacity->simulates_each_trial && i < packing->group_count;
	     i++)
		if (ppe_simulate_events(capacity, groups[i].items, groups[i].count) != PPE_FITS)
			return NULL;
	return groups;
}

/*
 * The scheduler alone is quick and nearly always enough. Where it is not, each trial is simulated
 * in full.
 */
static void pack_sets(struct filling *filling)
{
	struct ppe_pack_problem *problem = &filling->problem;
	struct ppe_packing packing;
	struct ppe_event_set *groups;

	problem->event_count = filling->ctx->events.count;
	problem->context = &filling->capacity;
	problem->effort = EFFORT;
	if (filling->rules->packs && ppe_capacity_is_known(&filling->capacity))
		problem->fits = ppe_events_fit;
	ppe_measure_problem(&filling->capacity, problem);
	packing = ppe_pack(filling->arena, problem);
	groups = join_sets(filling, &packing);
	if (!groups) {
		filling->capacity.simulates_each_trial = true;
		problem->effort /= COST_OF_SIMULATING;
		packing = ppe_pack(filling->arena, problem);
		groups = join_sets(filling, &packing);
	}
	for (size_t i = 0; i < packing.group_count; i++) {
		add_group(filling, &groups[i]);
		filling->ctx->groups.items[i].is_weak = !problem->fits && groups[i].count > 1;
	}
	for (size_t i = 0; i < problem->sets.count; i++)
		put_in_group(filling, filling->owners.items[i], packing.group_of[i]);
	filling->ctx->lower_bound = packing.lower_bound;
}

static void add_standalone_groups(struct filling *filling)
{
	filling->capacity.in_each.count = 0;
	for (size_t i = 0; i < filling->standalone_groups.count; i++) {
		put_in_group(filling, filling->standalone_groups.items[i].owner,
			     filling->ctx->groups.count);
		add_group(filling, &filling->standalone_groups.items[i].events);
		filling->ctx->lower_bound++;
	}
}

static void note_splits(const struct filling *filling)
{
	struct ppe_report *report = filling->plan->evlist->report;

	for (size_t i = 0; i < filling->ctx->parts.count; i++) {
		const struct ppe_request_part *part = &filling->ctx->parts.items[i];

		if (part->groups.count < 2 || part->request->kind == PPE_REQUEST_EVERY_GROUP)
			continue;
		part->request->is_split = true;
		if (part->request->kind == PPE_REQUEST_WRITTEN)
			ppe_report(
				report, PPE_CODE_PLAN_SPLIT, part->request->span,
				"these events cannot all count at once on %s, so they are in %zu groups",
				pmu_shown(filling), part->groups.count);
	}
}

/* One member samples for the group: the first, or the second under slots. */
static void repeat_sampler(struct ppe_pmu_context *ctx)
{
	for (size_t i = 0; i < ctx->events.count && i < 2; i++) {
		if (!(ctx->events.items[i].instances.items[0]->flags & PPE_EVENT_SAMPLES))
			continue;
		ctx->events.items[0].in_every_group = ctx->events.items[i].in_every_group = true;
		return;
	}
}

static bool those_in_each_fit(struct filling *filling)
{
	const struct ppe_pmu_context *ctx = filling->ctx;
	enum ppe_fit fit = ppe_simulate_events(&filling->capacity, NULL, 0);

	if (fit == PPE_FITS)
		return true;
	if (ctx->kind == PPE_CONTEXT_SHARED)
		ppe_report(
			filling->plan->evlist->report, PPE_CODE_NOT_IN_EVERY_GROUP,
			ctx->parts.items[ctx->parts.count - 1].request->span,
			"on %s, the events that are to go in every group %s, so they are planned like any others",
			pmu_shown(filling),
			fit == PPE_IS_REFUSED ? "do not all open" : "cannot count at once");
	return false;
}

static void fill_by_packing(struct filling *filling)
{
	struct ppe_pmu_context *ctx = filling->ctx;

	if (!those_in_each_fit(filling)) {
		filling->capacity.in_each.count = 0;
		for (size_t i = 0; i < ctx->events.count; i++)
			ctx->events.items[i].in_every_group = false;
	}
	for (size_t i = 0; i < ctx->parts.count; i++)
		add_part(filling, &ctx->parts.items[i]);
	pack_sets(filling);
	if (filling->rules->packs && !filling->problem.fits && ctx->groups.count &&
	    ctx->events.count > 1)
		ppe_report(
			filling->plan->evlist->report, PPE_CODE_COUNTERS_UNKNOWN,
			ctx->parts.items[0].request->span,
			"the counters of %s are not known, so its events are not packed, and its groups are weak",
			pmu_shown(filling));
}

static bool is_only_group_of_pmu(const struct ppe_plan *plan, const struct ppe_pmu_context *ctx)
{
	for (size_t i = 0; i < plan->contexts.count; i++)
		if (plan->contexts.items[i] != ctx && plan->contexts.items[i]->pmu == ctx->pmu)
			return false;
	return ctx->groups.count == 1;
}

/* If the PMU has fewer counters after all, a weak group falls apart where another would fail. */
static void allow_for_fewer_counters(struct filling *filling)
{
	struct ppe_pmu_context *ctx = filling->ctx;
	struct ppe_capacity *capacity = &filling->capacity;

	if (capacity->group.counters.source != PPE_FACT_ASSUMED || !ctx->groups.count)
		return;
	if (is_only_group_of_pmu(filling->plan, ctx)) {
		ppe_simulate_events(capacity, ctx->groups.items->members.items,
				    ctx->groups.items->members.count);
		if (!(capacity->assumptions & PPE_ASSUMPTIONS_OF_COUNTERS))
			return;
	}
	ctx->assumed_counters = __builtin_popcountll(capacity->group.counters.general);
	for (size_t i = 0; filling->rules->packs && i < ctx->groups.count; i++)
		ctx->groups.items[i].is_weak |= ctx->groups.items[i].members.count > 1;
}

static void fill_context(struct ppe_plan *plan, const struct ppe_fill_rules *rules,
			 struct ppe_simulation *sim, struct ppe_pmu_context *ctx)
{
	struct filling filling = {
		.plan = plan, .rules = rules, .arena = sim->call->arena, .ctx = ctx
	};

	if (ctx->kind == PPE_CONTEXT_SAMPLED)
		repeat_sampler(ctx);
	ppe_init_capacity(&filling.capacity, sim, ctx);
	if (ctx->kind == PPE_CONTEXT_UNCOUNTED) {
		for (uint32_t i = 0; i < ctx->events.count; i++)
			add_group(&filling, &(struct ppe_event_set){ &i, 1, 1 });
		return;
	}
	if (ctx->kind == PPE_CONTEXT_AS_WRITTEN)
		add_standalone_group(&filling, ctx->parts.items, ctx->parts.items->members);
	else
		fill_by_packing(&filling);
	add_standalone_groups(&filling);
	allow_for_fewer_counters(&filling);
	note_splits(&filling);
}

static bool is_pinned(const struct ppe_pmu_context *ctx)
{
	return ctx->kind == PPE_CONTEXT_AS_WRITTEN &&
	       ctx->events.items->instances.items[0]->modifiers.letters & PPE_MOD_PINNED;
}

static void hold_counters(struct ppe_simulation *sim, const struct ppe_pmu_context *ctx)
{
	struct ppe_member *members =
		PPE_NEW_ARRAY(sim->call->arena, struct ppe_member, ctx->events.count);
	struct ppe_capacity capacity;

	ppe_init_capacity(&capacity, sim, ctx);
	for (size_t i = 0; i < ctx->events.count; i++)
		members[i] = capacity.candidates[i].member;
	ppe_simulate_and_keep(sim, members, ctx->events.count);
	/* Only a pinned group's counters limit the other groups. */
	sim->in_use = (struct ppe_in_use){ 0 };
}

void ppe_fill_contexts(struct ppe_plan *plan, const struct ppe_fill_rules *rules)
{
	/* Who opens a group has no bearing on what fits in it. */
	struct ppe_target target = { .system_wide = plan->evlist->options.flags & PPE_SYSTEM_WIDE };
	struct ppe_simulation sim = ppe_start_simulation(&plan->evlist->call, &target);

	for (size_t i = 0; i < plan->contexts.count; i++)
		if (is_pinned(plan->contexts.items[i]))
			hold_counters(&sim, plan->contexts.items[i]);
	for (size_t i = 0; i < plan->contexts.count; i++)
		fill_context(plan, rules, &sim, plan->contexts.items[i]);
}
