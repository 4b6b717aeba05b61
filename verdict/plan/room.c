#include "verdict/plan/room.h"

#include "verdict/open-group.h"

enum { RANK_OF_SLOTS, RANK_OF_AUXILIARY, RANK_OF_OTHERS };

/* What the watchdog and the pinned groups hold of a PMU. */
static struct ppe_demands held_counters(const struct ppe_judge *judge, const struct ppe_pmu *pmu,
					const struct ppe_cpuset *cpus, uint64_t watchdog)
{
	struct ppe_demands held = { 0 };

	if (watchdog)
		PPE_PUSH(judge->call->arena, &held, ((struct ppe_demand){ .counters = watchdog }));
	for (size_t i = 0; i < judge->holders.count; i++) {
		const struct ppe_holder *holder = &judge->holders.items[i];

		if (holder->pmu != pmu || !ppe_cpuset_overlaps(cpus, holder->cpus))
			continue;
		for (size_t j = 0; j < holder->demands.count; j++)
			PPE_PUSH(judge->call->arena, &held, holder->demands.items[j]);
	}
	return held;
}

static unsigned int rank_of(const struct ppe_room *room, const struct ppe_claim *claim)
{
	if (room->lane->kind >= PPE_LANE_SAMPLED || claim->role & PPE_ROLE_SLOTS)
		return RANK_OF_SLOTS;
	if (claim->role & PPE_ROLE_AUXILIARY)
		return RANK_OF_AUXILIARY;
	/* A driver that hands counters out as it goes must meet the choosiest events first. */
	if (room->counters.scheduler == PPE_IN_OPENING_ORDER)
		return RANK_OF_OTHERS +
		       (__builtin_popcountll(claim->demand.counters) >> claim->demand.takes_pair);
	return RANK_OF_OTHERS;
}

void ppe_survey_room(struct ppe_room *room, const struct ppe_judge *judge,
		     const struct ppe_lane *lane)
{
	const struct ppe_call *call = judge->call;

	*room = (struct ppe_room){ .judge = judge, .lane = lane };
	room->claims = PPE_NEW_ARRAY(call->arena, struct ppe_claim, lane->items.count);
	for (size_t i = 0; i < lane->items.count; i++) {
		const struct ppe_event *event = lane->items.items[i].instances.items[0];
		struct ppe_claim *claim = &room->claims[i];

		ppe_describe_member(event, &claim->member);
		if (lane->is_family) {
			claim->member.pmu = lane->pmu;
			claim->member.cpus = lane->cpus;
			claim->member.attr.type = lane->pmu->type;
		}
		claim->role = ppe_event_role(call, event);
		if (event->pmu->kind != PPE_PMU_TOOL)
			claim->demand = ppe_demand_of(call, &claim->member, &room->counters);
		if (lane->items.items[i].in_every_group)
			PPE_PUSH(call->arena, &room->in_each, i);
	}
	for (size_t i = 0; i < lane->items.count; i++)
		room->claims[i].rank = rank_of(room, &room->claims[i]);
	room->held = held_counters(judge, lane->pmu, lane->cpus, room->counters.watchdog);
}

bool ppe_room_is_known(const struct ppe_room *room)
{
	return room->counters.general || room->counters.free_running ||
	       room->lane->pmu->kind == PPE_PMU_SOFTWARE;
}

static void insert_by_rank(struct ppe_room *room, uint32_t item)
{
	struct ppe_items *ordered = &room->ordered;
	size_t at = ordered->count;

	PPE_PUSH(room->judge->call->arena, ordered, item);
	for (; at && room->claims[ordered->items[at - 1]].rank > room->claims[item].rank; at--)
		ordered->items[at] = ordered->items[at - 1];
	ordered->items[at] = item;
}

const struct ppe_items *ppe_opening_order(struct ppe_room *room, const uint32_t *items,
					  size_t count)
{
	room->ordered.count = 0;
	for (size_t i = 0; i < room->in_each.count; i++)
		insert_by_rank(room, room->in_each.items[i]);
	for (size_t i = 0; i < count; i++)
		insert_by_rank(room, items[i]);
	return &room->ordered;
}

/* There is one register for each topdown metric. */
static bool repeats_a_metric(const struct ppe_room *room)
{
	unsigned int metrics = 0;

	for (size_t i = 0; i < room->ordered.count; i++) {
		unsigned int metric = room->claims[room->ordered.items[i]].role & PPE_ROLE_METRIC;

		if (metrics & metric)
			return true;
		metrics |= metric;
	}
	return false;
}

struct hearing {
	const struct ppe_room *room;
	struct ppe_judge judge;
	enum ppe_fit fit;
};

/* A group that may not fit is taken not to, since a plan can do without it. */
static enum ppe_fit fit_by(const struct ppe_objection *objection)
{
	if (objection->misfit)
		return objection->misfit->cause == PPE_TOO_MANY ? PPE_HAS_NO_ROOM : PPE_NEVER_RUNS;
	if (objection->refusal->code == PPE_CODE_TOO_BIG)
		return PPE_HAS_NO_ROOM;
	return objection->refusal->error && !objection->doubts ? PPE_IS_REFUSED : PPE_FITS;
}

static void hear(void *argument)
{
	struct hearing *hearing = argument;
	const struct ppe_items *ordered = &hearing->room->ordered;
	struct ppe_member *members =
		ppe_alloc(hearing->judge.call->arena, ordered->count * sizeof(*members));
	struct ppe_objections objections;

	for (size_t i = 0; i < ordered->count; i++)
		members[i] = hearing->room->claims[ordered->items[i]].member;
	objections = ppe_judge_aside(&hearing->judge, members, ordered->count);
	for (size_t i = 0; i < objections.count; i++)
		if (fit_by(&objections.items[i]) > hearing->fit)
			hearing->fit = fit_by(&objections.items[i]);
}

/* In an arena of its own, or a search would keep the memory of every trial. */
enum ppe_fit ppe_judge_items(struct ppe_room *room, const uint32_t *items, size_t count)
{
	const struct ppe_call *lasting = room->judge->call;
	struct ppe_arena arena = { 0 };
	const struct ppe_call call = { lasting->machine, &arena };
	struct hearing hearing = { room, *room->judge, PPE_FITS };

	if (!ppe_opening_order(room, items, count)->count)
		return PPE_FITS;
	if (repeats_a_metric(room))
		return PPE_HAS_NO_ROOM;
	hearing.judge.call = &call;
	ppe_arena_borrow(lasting->arena, &arena, hear, &hearing);
	return hearing.fit;
}

bool ppe_has_room(void *context, const uint32_t *items, size_t count)
{
	struct ppe_room *room = context;
	struct ppe_arena *arena = room->judge->call->arena;
	const struct ppe_items *ordered = ppe_opening_order(room, items, count);
	struct ppe_demands *demands = &room->demands;
	struct ppe_assignment assignment;

	demands->count = 0;
	for (size_t i = 0; i < room->held.count; i++)
		PPE_PUSH(arena, demands, room->held.items[i]);
	for (size_t i = 0; i < ordered->count; i++)
		if (room->claims[ordered->items[i]].demand.counters)
			PPE_PUSH(arena, demands, room->claims[ordered->items[i]].demand);
	if (demands->count > room->held.count &&
	    !ppe_assign_counters(&room->counters, true, demands->items, demands->count, &assignment,
				 NULL))
		return false;
	return room->asks_judge ? ppe_judge_items(room, items, count) == PPE_FITS :
				  !repeats_a_metric(room);
}
