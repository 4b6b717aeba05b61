#include "verdict/regroup.h"

#include "plan/cut.h"
#include "verdict/remedy.h"

struct regrouping {
	struct ppe_evlist *evlist;
	const struct ppe_simulation *sim;
	const struct ppe_group_node *written;
	const char *source; /* the text of `written` */
	/* The written events before this offset lead every part, so that each has the sampler. */
	uint32_t repeated_end;
	/* For each written event, the number of the part or place that it goes to; at first 0. */
	struct ppe_map ranks;
};

static size_t *rank_of(struct regrouping *regrouping, const struct ppe_event_node *node)
{
	return ppe_map_entry(regrouping->evlist->call.arena, &regrouping->ranks,
			     (struct ppe_key){ .a = (uintptr_t)node }, sizeof(size_t));
}

static const char *text_without(struct ppe_evlist *evlist, const char *source,
				const struct ppe_event_node *node, const char *letters)
{
	struct ppe_edit edit = ppe_edit_modifiers(evlist, node, letters, "");

	return ppe_sprintf(evlist->call.arena, "%s%s",
			   ppe_span_text(evlist->call.arena, source,
					 (struct ppe_span){ node->span.start, edit.span.start }),
			   edit.text ? edit.text : "");
}

static const char *closing_without(struct ppe_arena *arena, const struct ppe_group_node *written,
				   const char *letters)
{
	struct ppe_buffer kept = { .arena = arena };

	for (const char *c = written->modifiers.text; c && *c; c++)
		if (!strchr(letters, *c))
			ppe_append_bytes(&kept, c, 1);
	return kept.length ? ppe_sprintf(arena, "}:%s", kept.data) : "}";
}

/* Writes the group again with its members sorted by rank, each rank in its own braces or not. */
static const char *rewrite(struct regrouping *regrouping, size_t rank_count, bool separate)
{
	const struct ppe_group_node *written = regrouping->written;
	struct ppe_evlist *evlist = regrouping->evlist;
	struct ppe_arena *arena = evlist->call.arena;
	struct ppe_buffer *parts = PPE_NEW_ARRAY(arena, struct ppe_buffer, rank_count);
	struct ppe_buffer text = { .arena = arena }, repeated = { .arena = arena };
	/* Pinned groups do not take turns: the first would keep the counters. */
	const char *dropped = separate ? "D" : "",
		   *close = closing_without(arena, written, dropped);

	for (const struct ppe_event_node *node = written->first; node && node->group == written;
	     node = node->next) {
		struct ppe_buffer *part = &parts[*rank_of(regrouping, node)];
		const char *member = text_without(evlist, regrouping->source, node,
						  node == written->first ? dropped : "");

		part->arena = arena;
		if (node->span.start < regrouping->repeated_end)
			ppe_appendf(&repeated, "%s,", member);
		else
			ppe_append_item(part, ",", member);
	}
	ppe_appendf(&text, "%s{%s", written->name.text ? written->name.text : "",
		    ppe_buffer_text(&repeated));
	for (size_t i = 0, shown = 0; i < rank_count; i++) {
		if (parts[i].data && shown++)
			ppe_append(&text, separate ? ppe_sprintf(arena, "%s,{%s", close,
								 ppe_buffer_text(&repeated)) :
						     ",");
		ppe_append(&text, ppe_buffer_text(&parts[i]));
	}
	ppe_append(&text, close);
	return text.data;
}

/* The events with the fewest counters to choose from go first. */
static const char *reorder(struct regrouping *regrouping, struct ppe_group group,
			   const struct ppe_schedule_failure *failure)
{
	const struct ppe_event *leader = group.events[0];
	bool leader_stays =
		leader->modifiers.letters & PPE_MOD_LEADER_ONLY & ~leader->written->group_letters;

	for (size_t i = failure->first_own; i < failure->constraints.count; i++) {
		const struct ppe_event_constraint *constraint = &failure->constraints.items[i];

		if (constraint->member || !leader_stays)
			*rank_of(regrouping, group.events[constraint->member]->written->node) =
				__builtin_popcountll(constraint->counters) >>
				constraint->takes_pair;
	}
	return rewrite(regrouping, PPE_MAX_COUNTERS + 1, false);
}

static const char *split(struct regrouping *regrouping, const struct ppe_event *member)
{
	size_t parts;

	regrouping->ranks = (struct ppe_map){ 0 };
	parts = ppe_cut_group(regrouping->evlist, regrouping->sim, member, regrouping->repeated_end,
			      &regrouping->ranks);
	return rewrite(regrouping, parts, true);
}

/* 0 unless one member samples for the whole group. */
static uint32_t end_of_sampler(struct ppe_group group)
{
	for (size_t i = 0; i < group.count && i < 2; i++)
		if (group.events[i]->flags & PPE_EVENT_SAMPLES &&
		    group.events[i]->modifiers.letters & PPE_MOD_SAMPLE_READ)
			return ppe_event_span(group.events[i]).end;
	return 0;
}

void ppe_offer_regrouping(struct ppe_evlist *evlist, const struct ppe_simulation *sim,
			  struct ppe_diag *diag, struct ppe_group group,
			  const struct ppe_open_error *open_error)
{
	const struct ppe_event *member = group.events[open_error->member];
	const struct ppe_schedule_failure *failure = open_error->failure;
	struct regrouping regrouping = { .evlist = evlist,
					 .sim = sim,
					 .written = ppe_written_group(member),
					 .source = member->written->source,
					 .repeated_end = end_of_sampler(group) };

	if (!regrouping.written || failure->cause == PPE_BY_EXCLUSIVE)
		return;
	if (failure->counters.order == PPE_IN_OPENING_ORDER)
		ppe_report_fix(evlist->report, diag, regrouping.written->span,
			       reorder(&regrouping, group, failure), "an order that fits");
	ppe_report_fallback_fix(
		evlist->report, diag, regrouping.written->span, split(&regrouping, member),
		group.events[0]->modifiers.letters & PPE_MOD_PINNED ?
			"groups that fit; they take turns on the counters, so they cannot be pinned" :
			"groups that fit; they take turns on the counters");
}
