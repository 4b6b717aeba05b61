#include "verdict/plan/fill.h"

#include "pmu/match.h"
#include "verdict/plan/measure.h"

/* For the search in one lane. It takes about 15 ms; docs/performance.md has what it achieves. */
enum { EFFORT = 200000, COST_OF_JUDGING = 4 };

/* A bundle that can join no other, and that does without the events of every group. */
struct loner {
	struct ppe_share *owner;
	struct ppe_items items;
};

struct filling {
	struct ppe_plan *plan;
	struct ppe_arena *arena;
	struct ppe_lane *lane;
	struct ppe_room room;
	struct ppe_pack_problem problem;
	PPE_VECTOR(struct ppe_share *) owners; /* by bundle */
	PPE_VECTOR(struct loner) loners;
};

static const char *pmu_shown(const struct filling *filling)
{
	return filling->lane->is_family ?
		       ppe_family_name(&filling->plan->job->call, filling->lane->pmu) :
		       filling->lane->pmu->name;
}

static struct ppe_items without_those_in_each(struct filling *filling,
					      const struct ppe_items *items)
{
	struct ppe_items rest = { 0 };

	for (size_t i = 0; i < items->count; i++)
		if (!filling->lane->items.items[items->items[i]].in_every_group)
			PPE_PUSH(filling->arena, &rest, items->items[i]);
	return rest;
}

static enum ppe_fit judge_alone(struct filling *filling, const struct ppe_items *items)
{
	const struct ppe_items in_each = filling->room.in_each;
	enum ppe_fit fit;

	filling->room.in_each.count = 0;
	fit = ppe_judge_items(&filling->room, items->items, items->count);
	filling->room.in_each = in_each;
	return fit;
}

/* perf makes a metric's group weak, so it falls apart only if it does not open. */
static bool add_if_it_fits(struct filling *filling, struct ppe_share *share,
			   const struct ppe_items *items)
{
	const struct ppe_items rest = without_those_in_each(filling, items);

	if (ppe_judge_items(&filling->room, rest.items, rest.count) >
	    (filling->plan->as_perf ? PPE_NEVER_RUNS : PPE_FITS))
		return false;
	PPE_PUSH(filling->arena, &filling->problem.bundles, rest);
	PPE_PUSH(filling->arena, &filling->owners, share);
	return true;
}

static void add_loner(struct filling *filling, struct ppe_share *share, struct ppe_items items)
{
	PPE_PUSH(filling->arena, &filling->loners, ((struct loner){ share, items }));
}

static void add_piece(struct filling *filling, struct ppe_share *share, struct ppe_items items)
{
	if (add_if_it_fits(filling, share, &items))
		return;
	add_loner(filling, share, items);
	if (filling->room.in_each.count && judge_alone(filling, &items) == PPE_FITS)
		ppe_report(
			filling->plan->job->report, PPE_CODE_NOT_IN_EVERY_GROUP, share->wish->span,
			"on %s, '%s' does not fit beside the events that go in every group, so its group is without them",
			pmu_shown(filling),
			ppe_event_shown(
				filling->plan->job,
				filling->lane->items.items[items.items[0]].instances.items[0]));
}

static struct ppe_items with_role(struct filling *filling, const struct ppe_items *items,
				  unsigned int roles)
{
	struct ppe_items found = { 0 };

	for (size_t i = 0; i < items->count; i++)
		if (filling->room.claims[items->items[i]].role & roles)
			PPE_PUSH(filling->arena, &found, items->items[i]);
	return found;
}

/* Topdown events stay together, and an event that needs an auxiliary one keeps it. */
static void add_in_pieces(struct filling *filling, struct ppe_share *share)
{
	const unsigned int topdown_roles = PPE_ROLE_SLOTS | PPE_ROLE_METRIC;
	const struct ppe_items topdown = with_role(filling, &share->items, topdown_roles);
	const struct ppe_items auxiliary = with_role(filling, &share->items, PPE_ROLE_AUXILIARY);

	if (topdown.count)
		add_piece(filling, share, topdown);
	for (size_t i = 0; i < share->items.count; i++) {
		struct ppe_items piece = { 0 };

		if (filling->room.claims[share->items.items[i]].role & topdown_roles)
			continue;
		PPE_PUSH(filling->arena, &piece, share->items.items[i]);
		if (auxiliary.count && judge_alone(filling, &piece) == PPE_IS_REFUSED)
			ppe_add_items(filling->arena, &piece, &auxiliary);
		add_piece(filling, share, piece);
	}
}

static void add_share(struct filling *filling, struct ppe_share *share)
{
	bool goes_by_vendor = filling->plan->as_perf || !ppe_room_is_known(&filling->room);

	if (goes_by_vendor && share->wish->vendor_says_apart) {
		add_in_pieces(filling, share);
		return;
	}
	if (add_if_it_fits(filling, share, &share->items))
		return;
	/* Its verdict will say why. In another's group it would take that one down too. */
	if (judge_alone(filling, &share->items) == PPE_IS_REFUSED)
		add_loner(filling, share, share->items);
	else
		add_in_pieces(filling, share);
}

static void add_group(struct filling *filling, const struct ppe_items *items)
{
	const struct ppe_items *ordered =
		ppe_opening_order(&filling->room, items->items, items->count);
	struct ppe_lane_group group = { 0 };

	for (size_t i = 0; i < ordered->count; i++)
		PPE_PUSH(filling->arena, &group.members, ordered->items[i]);
	PPE_PUSH(filling->arena, &filling->lane->groups, group);
}

static void put_in_group(struct filling *filling, struct ppe_share *share, uint32_t group)
{
	ppe_add_items(filling->arena, &share->groups, &(struct ppe_items){ &group, 1, 1 });
}

/* NULL if the judge objects to one of the groups. */
static struct ppe_items *join_bundles(struct filling *filling, const struct ppe_packing *packing)
{
	struct ppe_items *groups =
		PPE_NEW_ARRAY(filling->arena, struct ppe_items, packing->group_count);
	struct ppe_room *room = &filling->room;

	for (size_t i = 0; i < filling->problem.bundles.count; i++)
		ppe_add_items(filling->arena, &groups[packing->group_of[i]],
			      &filling->problem.bundles.items[i]);
	for (size_t i = 0; filling->problem.fits && !room->asks_judge && i < packing->group_count;
	     i++)
		if (ppe_judge_items(room, groups[i].items, groups[i].count) != PPE_FITS)
			return NULL;
	return groups;
}

/* Counting counters is quick and nearly always enough. If it is not, the judge hears each trial. */
static void pack_bundles(struct filling *filling)
{
	struct ppe_pack_problem *problem = &filling->problem;
	struct ppe_packing packing;
	struct ppe_items *groups;

	problem->item_count = filling->lane->items.count;
	problem->context = &filling->room;
	problem->effort = EFFORT;
	if (!filling->plan->as_perf && ppe_room_is_known(&filling->room))
		problem->fits = ppe_has_room;
	ppe_measure_problem(&filling->room, problem);
	packing = ppe_pack(filling->arena, problem);
	groups = join_bundles(filling, &packing);
	if (!groups) {
		filling->room.asks_judge = true;
		problem->effort /= COST_OF_JUDGING;
		packing = ppe_pack(filling->arena, problem);
		groups = join_bundles(filling, &packing);
	}
	for (size_t i = 0; i < packing.group_count; i++) {
		add_group(filling, &groups[i]);
		filling->lane->groups.items[i].is_weak = !problem->fits && groups[i].count > 1;
	}
	for (size_t i = 0; i < problem->bundles.count; i++)
		put_in_group(filling, filling->owners.items[i], packing.group_of[i]);
	filling->lane->lower_bound = packing.lower_bound;
}

static void add_loners(struct filling *filling)
{
	filling->room.in_each.count = 0;
	for (size_t i = 0; i < filling->loners.count; i++) {
		put_in_group(filling, filling->loners.items[i].owner, filling->lane->groups.count);
		add_group(filling, &filling->loners.items[i].items);
		filling->lane->lower_bound++;
	}
}

static void note_splits(const struct filling *filling)
{
	struct ppe_report *report = filling->plan->job->report;

	for (size_t i = 0; i < filling->lane->shares.count; i++) {
		const struct ppe_share *share = &filling->lane->shares.items[i];

		if (share->groups.count < 2 || share->wish->kind == PPE_WISH_EVERY_GROUP)
			continue;
		share->wish->is_split = true;
		if (share->wish->kind == PPE_WISH_WRITTEN)
			ppe_report(
				report, PPE_CODE_PLAN_SPLIT, share->wish->span,
				"these events cannot all count at once on %s, so they are in %zu groups",
				pmu_shown(filling), share->groups.count);
	}
}

/* One member samples for the group: the first, or the second under slots. */
static void repeat_sampler(struct ppe_lane *lane)
{
	for (size_t i = 0; i < lane->items.count && i < 2; i++) {
		if (!(lane->items.items[i].instances.items[0]->flags & PPE_EVENT_SAMPLES))
			continue;
		lane->items.items[0].in_every_group = lane->items.items[i].in_every_group = true;
		return;
	}
}

static bool those_in_each_fit(struct filling *filling)
{
	const struct ppe_lane *lane = filling->lane;
	enum ppe_fit fit = ppe_judge_items(&filling->room, NULL, 0);

	if (fit == PPE_FITS)
		return true;
	if (lane->kind == PPE_LANE_SHARED)
		ppe_report(
			filling->plan->job->report, PPE_CODE_NOT_IN_EVERY_GROUP,
			lane->shares.items[lane->shares.count - 1].wish->span,
			"on %s, the events that are to go in every group %s, so they are planned like any others",
			pmu_shown(filling),
			fit == PPE_IS_REFUSED ? "do not all open" : "cannot count at once");
	return false;
}

static void fill_by_packing(struct filling *filling)
{
	struct ppe_lane *lane = filling->lane;

	if (!those_in_each_fit(filling)) {
		filling->room.in_each.count = 0;
		for (size_t i = 0; i < lane->items.count; i++)
			lane->items.items[i].in_every_group = false;
	}
	for (size_t i = 0; i < lane->shares.count; i++)
		add_share(filling, &lane->shares.items[i]);
	pack_bundles(filling);
	if (!filling->plan->as_perf && !filling->problem.fits && lane->groups.count &&
	    lane->items.count > 1)
		ppe_report(
			filling->plan->job->report, PPE_CODE_COUNTERS_UNKNOWN,
			lane->shares.items[0].wish->span,
			"the counters of %s are not known, so its events are not packed, and its groups are weak",
			pmu_shown(filling));
}

static void fill_lane(struct ppe_plan *plan, struct ppe_judge *judge, struct ppe_lane *lane)
{
	struct filling filling = { .plan = plan, .arena = judge->call->arena, .lane = lane };

	if (lane->kind == PPE_LANE_SAMPLED)
		repeat_sampler(lane);
	ppe_survey_room(&filling.room, judge, lane);
	if (lane->kind == PPE_LANE_UNCOUNTED) {
		for (uint32_t i = 0; i < lane->items.count; i++)
			add_group(&filling, &(struct ppe_items){ &i, 1, 1 });
		return;
	}
	if (lane->kind == PPE_LANE_AS_WRITTEN)
		add_loner(&filling, lane->shares.items, lane->shares.items->items);
	else
		fill_by_packing(&filling);
	add_loners(&filling);
	note_splits(&filling);
}

static bool is_pinned(const struct ppe_lane *lane)
{
	return lane->kind == PPE_LANE_AS_WRITTEN &&
	       lane->items.items->instances.items[0]->modifiers.letters & PPE_MOD_PINNED;
}

static void hold_counters(struct ppe_judge *judge, const struct ppe_lane *lane)
{
	struct ppe_member *members =
		PPE_NEW_ARRAY(judge->call->arena, struct ppe_member, lane->items.count);
	struct ppe_room room;

	ppe_survey_room(&room, judge, lane);
	for (size_t i = 0; i < lane->items.count; i++)
		members[i] = room.claims[i].member;
	ppe_judge_group(judge, members, lane->items.count);
	/* Only what it holds of the counters limits the others. */
	judge->in_use = (struct ppe_in_use){ 0 };
}

void ppe_fill_lanes(struct ppe_plan *plan, struct ppe_judge *judge)
{
	for (size_t i = 0; i < plan->lanes.count; i++)
		if (is_pinned(plan->lanes.items[i]))
			hold_counters(judge, plan->lanes.items[i]);
	for (size_t i = 0; i < plan->lanes.count; i++)
		fill_lane(plan, judge, plan->lanes.items[i]);
}
