#include "verdict/regroup.h"

struct regrouping {
	struct ppe_job *job;
	struct ppe_finding *finding;
	const struct ppe_group_node *written;
	struct ppe_group group;
	const struct ppe_fit *fit;
	/* For each written event, the number of the part or place that it goes to; at first 0. */
	struct ppe_map ranks;
};

static size_t *rank_of(struct regrouping *regrouping, const struct ppe_event_node *node)
{
	struct ppe_arena *arena = regrouping->job->call.arena;
	void **slot =
		ppe_map_at(arena, &regrouping->ranks, (struct ppe_key){ .a = (uintptr_t)node });

	if (!*slot)
		*slot = PPE_NEW(arena, size_t);
	return *slot;
}

static const struct ppe_event *event_of(const struct regrouping *regrouping,
					const struct ppe_demand *demand)
{
	return regrouping->group.events[demand->member];
}

/* Writes the group again with its members sorted by rank, each rank in its own braces or not. */
static void offer(struct regrouping *regrouping, size_t rank_count, bool separate)
{
	const struct ppe_group_node *written = regrouping->written;
	struct ppe_job *job = regrouping->job;
	struct ppe_arena *arena = job->call.arena;
	struct ppe_buffer *parts = PPE_NEW_ARRAY(arena, struct ppe_buffer, rank_count);
	struct ppe_buffer text = { .arena = arena };
	const char *close =
		written->modifiers.text ? ppe_sprintf(arena, "}:%s", written->modifiers.text) : "}";
	const char *between = separate ? ppe_sprintf(arena, "%s,{", close) : ",";

	for (const struct ppe_event_node *node = written->first; node && node->group == written;
	     node = node->next) {
		struct ppe_buffer *part = &parts[*rank_of(regrouping, node)];

		part->arena = arena;
		ppe_append_item(part, ",", ppe_job_text(job, node->span));
	}
	ppe_appendf(&text, "%s{", written->name.text ? written->name.text : "");
	for (size_t i = 0, shown = 0; i < rank_count; i++) {
		if (parts[i].data && shown++)
			ppe_append(&text, between);
		ppe_append(&text, ppe_buffer_text(&parts[i]));
	}
	ppe_append(&text, close);
	ppe_report_fix(job->report, regrouping->finding, written->span, text.data,
		       separate ? "groups that fit; they take turns on the counters" :
				  "an order that fits");
}

static bool fits(const struct regrouping *regrouping, const struct ppe_demand *demands,
		 size_t count, struct ppe_conflict *conflict)
{
	const struct ppe_hw_counters *counters = &regrouping->fit->counters;
	struct ppe_assignment assignment;

	return ppe_assign_counters(counters->scheduler, counters->watchdog, demands, count,
				   &assignment, conflict);
}

/* The events with the fewest counters to choose from go first. Returns whether that helps. */
static bool offer_order(struct regrouping *regrouping)
{
	const struct ppe_demands *demands = &regrouping->fit->demands;
	struct ppe_demands sorted = { 0 };
	struct ppe_conflict conflict;

	for (int choices = 1; choices <= PPE_MAX_COUNTERS; choices++)
		for (size_t i = 0; i < demands->count; i++)
			if (__builtin_popcountll(demands->items[i].counters) == choices)
				PPE_PUSH(regrouping->job->call.arena, &sorted, demands->items[i]);
	if (!fits(regrouping, sorted.items, sorted.count, &conflict))
		return false;
	for (size_t i = 0; i < demands->count; i++)
		*rank_of(regrouping, event_of(regrouping, &demands->items[i])->written->node) =
			__builtin_popcountll(demands->items[i].counters);
	offer(regrouping, PPE_MAX_COUNTERS + 1, false);
	return true;
}

/* Each part takes events, in their order, until one finds no room. */
static void offer_split(struct regrouping *regrouping)
{
	const struct ppe_demands *demands = &regrouping->fit->demands;
	struct ppe_demands written = { 0 };
	struct ppe_conflict conflict;
	size_t parts = 0;

	/* What the rewriter added, it will add again. */
	for (size_t i = 0; i < demands->count; i++)
		if (!(event_of(regrouping, &demands->items[i])->flags & PPE_EVENT_ADDED))
			PPE_PUSH(regrouping->job->call.arena, &written, demands->items[i]);
	for (size_t first = 0, end; first < written.count; parts++) {
		end = written.count;
		if (!fits(regrouping, written.items + first, end - first, &conflict))
			end = first + (conflict.demand ? conflict.demand : 1);
		for (; first < end; first++)
			*rank_of(regrouping,
				 event_of(regrouping, &written.items[first])->written->node) =
				parts;
	}
	offer(regrouping, parts + 1, true);
}

void ppe_offer_regrouping(struct ppe_job *job, struct ppe_finding *finding,
			  const struct ppe_group_node *written, struct ppe_group group,
			  const struct ppe_fit *fit)
{
	struct regrouping regrouping = {
		.job = job, .finding = finding, .written = written, .group = group, .fit = fit
	};

	if (fit->counters.scheduler != PPE_FIRST_FIT || !offer_order(&regrouping))
		offer_split(&regrouping);
}
