/* Sums the verdicts up for each event: whether it opens, and for how much of the time it counts. */
#include "plan/plan.h"
#include "verdict/verdict.h"

/* A share below 1 rests on the number of counters, and so does one of 1 if there may be fewer. */
struct ppe_placement *ppe_find_shares(struct ppe_evlist *evlist)
{
	enum { FEWEST_COUNTERS = 2 };
	struct ppe_arena *arena = evlist->call.arena;
	struct ppe_placement *placements =
		PPE_NEW_ARRAY(arena, struct ppe_placement, evlist->events.count);
	struct ppe_map counted = { 0 };

	ppe_add_shares_and_counters(evlist, placements);
	for (size_t i = 0; i < evlist->events.count; i++) {
		struct ppe_pmu *pmu = evlist->events.items[i]->pmu;
		size_t *count = ppe_map_entry(
			arena, &counted, (struct ppe_key){ .a = (uintptr_t)pmu }, sizeof(*count));

		if (*placements[i].counter &&
		    (++*count == FEWEST_COUNTERS + 1 || placements[i].share < 1))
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
