/* Sums the verdicts up for each event: whether it opens, and for how much of the time it counts. */
#include "plan/plan.h"
#include "verdict/verdict.h"

static bool are_counters_assumed(const struct ppe_call *call, struct ppe_pmu *pmu)
{
	return ppe_found_on(call, pmu, false)->general_source == PPE_FACT_ASSUMED;
}

static size_t count_on(struct ppe_arena *arena, struct ppe_map *counts, const struct ppe_pmu *pmu)
{
	size_t *count = ppe_map_entry(arena, counts, (struct ppe_key){ .a = (uintptr_t)pmu },
				      sizeof(*count));

	return ++*count;
}

/* One event has a counter on any PMU, so only a second is a reason to open events here. */
static void measure_shared_pmus(const struct ppe_evlist *evlist)
{
	const struct ppe_call *call = &evlist->call;
	struct ppe_map counts = { 0 };

	for (size_t i = 0; i < evlist->events.count; i++) {
		struct ppe_pmu *pmu = evlist->events.items[i]->pmu;

		if (pmu->kind == PPE_PMU_CORE && count_on(call->arena, &counts, pmu) == 2 &&
		    are_counters_assumed(call, pmu))
			ppe_usual_counters(call, pmu);
	}
}

/* A share below 1 rests on the number of counters, and so does one of 1 if there may be fewer. */
struct ppe_placement *ppe_find_shares(struct ppe_evlist *evlist)
{
	enum { FEWEST_COUNTERS = 2 };
	struct ppe_arena *arena = evlist->call.arena;
	struct ppe_placement *placements =
		PPE_NEW_ARRAY(arena, struct ppe_placement, evlist->events.count);
	struct ppe_map counts = { 0 };

	measure_shared_pmus(evlist);
	ppe_add_shares_and_counters(evlist, placements);
	for (size_t i = 0; i < evlist->events.count; i++) {
		struct ppe_pmu *pmu = evlist->events.items[i]->pmu;

		if (*placements[i].counter &&
		    (count_on(arena, &counts, pmu) == FEWEST_COUNTERS + 1 ||
		     placements[i].share < 1) &&
		    are_counters_assumed(&evlist->call, pmu))
			ppe_state_counters(evlist, pmu);
	}
	return placements;
}

static enum ppe_outcome outcome_of_group(struct ppe_group group)
{
	enum ppe_outcome outcome = PPE_COUNTS;

	for (size_t i = 0; i < group.count; i++) {
		const struct ppe_event *event = group.events[i];

		if (event->verdict && !(i && event->flags & PPE_EVENT_LEFT_OUT))
			return PPE_GROUP_REFUSED;
		if (event->flags & PPE_EVENT_MAY_FAIL)
			outcome = PPE_MAY_COUNT;
	}
	return outcome;
}

enum ppe_outcome *ppe_find_outcomes(const struct ppe_evlist *evlist,
				    const struct ppe_placement *placements)
{
	enum ppe_outcome *outcomes =
		PPE_NEW_ARRAY(evlist->call.arena, enum ppe_outcome, evlist->events.count);
	size_t at = 0;

	for (struct ppe_group group = { 0 }; ppe_next_group(&evlist->events, &group);) {
		const bool is_split = ppe_is_opened_one_by_one(group);
		const enum ppe_outcome of_group = is_split ? PPE_COUNTS : outcome_of_group(group);

		for (size_t i = 0; i < group.count; i++, at++) {
			const struct ppe_event *event = group.events[i];

			outcomes[at] = of_group;
			if ((event->verdict && !is_split) || event->flags & PPE_EVENT_LEFT_OUT)
				outcomes[at] = PPE_REFUSED;
			else if (of_group != PPE_GROUP_REFUSED &&
				 (event->flags & PPE_EVENT_STAYS_ZERO ||
				  (of_group == PPE_COUNTS && placements[at].share == 0)))
				outcomes[at] = PPE_NEVER_COUNTS;
		}
	}
	return outcomes;
}
