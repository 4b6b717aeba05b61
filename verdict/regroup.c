#include "verdict/regroup.h"

#include "verdict/remedy.h"

/* What is left to place of one of the groups that the braces became. */
struct rest {
	struct ppe_events events;
	size_t repeated; /* how many of its first events go into every part */
	size_t next;
};

struct regrouping {
	struct ppe_job *job;
	const struct ppe_judge *judge;
	const struct ppe_group_node *written;
	/* The written events before this offset lead every part, so that each has the sampler. */
	uint32_t repeated_end;
	/* For each written event, the number of the part or place that it goes to; at first 0. */
	struct ppe_map ranks;
	PPE_VECTOR(struct rest) rests;
};

static size_t *rank_of(struct regrouping *regrouping, const struct ppe_event_node *node)
{
	return ppe_map_entry(regrouping->job->call.arena, &regrouping->ranks,
			     (struct ppe_key){ .a = (uintptr_t)node }, sizeof(size_t));
}

static const char *text_without(struct ppe_job *job, const struct ppe_event_node *node,
				const char *letters)
{
	struct ppe_edit edit = ppe_edit_modifiers(job, node, letters, "");

	return ppe_sprintf(
		job->call.arena, "%s%s",
		ppe_job_text(job, (struct ppe_span){ node->span.start, edit.span.start }),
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
	struct ppe_job *job = regrouping->job;
	struct ppe_arena *arena = job->call.arena;
	struct ppe_buffer *parts = PPE_NEW_ARRAY(arena, struct ppe_buffer, rank_count);
	struct ppe_buffer text = { .arena = arena }, repeated = { .arena = arena };
	/* Pinned groups do not take turns: the first would keep the counters. */
	const char *dropped = separate ? "D" : "",
		   *close = closing_without(arena, written, dropped);

	for (const struct ppe_event_node *node = written->first; node && node->group == written;
	     node = node->next) {
		struct ppe_buffer *part = &parts[*rank_of(regrouping, node)];
		const char *member = text_without(job, node, node == written->first ? dropped : "");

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
			   const struct ppe_misfit *misfit)
{
	const struct ppe_event *leader = group.events[0];
	bool leader_stays =
		leader->modifiers.letters & PPE_MOD_LEADER_ONLY & ~leader->written->group_letters;

	for (size_t i = misfit->first_own; i < misfit->demands.count; i++) {
		const struct ppe_demand *demand = &misfit->demands.items[i];

		if (demand->member || !leader_stays)
			*rank_of(regrouping, group.events[demand->member]->written->node) =
				__builtin_popcountll(demand->counters) >> demand->takes_pair;
	}
	return rewrite(regrouping, PPE_MAX_COUNTERS + 1, false);
}

/* Topdown events stay together in the first part, where they take no one else's counter. */
static bool competes(const struct ppe_event *event)
{
	return !ppe_is_software_context(event->pmu) &&
	       !(event->flags & (PPE_EVENT_TOPDOWN_SLOTS | PPE_EVENT_TOPDOWN_METRIC));
}

static size_t first_event_from(const struct ppe_job *job, const struct ppe_event *event)
{
	size_t first = event->leader;

	while (first &&
	       ppe_written_group(job->events.items[job->events.items[first - 1]->leader]) ==
		       ppe_written_group(event))
		first = job->events.items[first - 1]->leader;
	return first;
}

/* One pair of braces becomes a group on each core type, or on each uncore instance. */
static void gather(struct regrouping *regrouping, const struct ppe_event *member)
{
	const struct ppe_events *events = &regrouping->job->events;
	struct ppe_arena *arena = regrouping->job->call.arena;
	size_t first = first_event_from(regrouping->job, member);

	for (size_t i = first; i < events->count; i++) {
		struct ppe_event *event = events->items[i];
		struct rest *rest;

		if (i == first || event->flags & PPE_EVENT_LEADS) {
			if (i != first && ppe_written_group(event) != regrouping->written)
				break;
			PPE_PUSH(arena, &regrouping->rests, (struct rest){ 0 });
		}
		if (!competes(event) || ppe_written_group(event) != regrouping->written)
			continue;
		rest = &regrouping->rests.items[regrouping->rests.count - 1];
		PPE_PUSH(arena, &rest->events, event);
		if (ppe_event_span(event).start < regrouping->repeated_end)
			rest->next = ++rest->repeated;
	}
}

/* How many of the members, from the first on, find room. */
static size_t count_fitting(const struct ppe_judge *judge, const struct ppe_member *members,
			    size_t count)
{
	/* Those that fit on an empty PMU may still be too many beside the watchdog. */
	for (size_t tried = 0; count != tried && count > 1;) {
		struct ppe_objections objections = ppe_judge_aside(judge, members, count);

		tried = count;
		for (size_t i = 0; i < objections.count; i++)
			if (objections.items[i].misfit && objections.items[i].member < count)
				count = objections.items[i].member;
	}
	return count;
}

/* The index in `rest` of the first event that finds no room in a part that starts at the next. */
static size_t end_of_part(const struct ppe_judge *judge, const struct rest *rest)
{
	enum { USUAL_COUNTERS = 12 };
	size_t skipped = rest->next - rest->repeated, left = rest->events.count - skipped,
	       fitting = 0;
	PPE_VECTOR(struct ppe_member) members = { 0 };

	while (fitting == members.count && fitting < left && fitting < PPE_MAX_COUNTERS) {
		for (size_t i = fitting; i < fitting + USUAL_COUNTERS && i < left; i++) {
			struct ppe_member member;

			ppe_describe_member(
				rest->events.items[i < rest->repeated ? i : i + skipped], &member);
			member.attr.pinned = member.attr.exclusive = 0;
			PPE_PUSH(judge->call->arena, &members, member);
		}
		fitting = count_fitting(judge, members.items, members.count);
	}
	return (fitting > rest->repeated ? fitting : rest->repeated + 1) + skipped;
}

struct cutting {
	const struct regrouping *regrouping;
	struct ppe_judge judge;
	uint32_t cut;
};

/* Where in the text the next part ends: at the first event that finds no room on some PMU. */
static void find_cut(void *argument)
{
	struct cutting *cutting = argument;

	for (size_t i = 0; i < cutting->regrouping->rests.count; i++) {
		const struct rest *rest = &cutting->regrouping->rests.items[i];
		struct ppe_event *const *events = rest->events.items;
		size_t end = end_of_part(&cutting->judge, rest);

		/* A pattern gives several events from one place, which cannot be parted. */
		while (end < rest->events.count &&
		       events[end]->written->node == events[rest->next]->written->node)
			end++;
		if (end < rest->events.count && ppe_event_span(events[end]).start < cutting->cut)
			cutting->cut = ppe_event_span(events[end]).start;
	}
}

/* In an arena of its own, or a long group would keep the memory of every trial. */
static uint32_t next_cut(const struct regrouping *regrouping)
{
	const struct ppe_call *lasting = &regrouping->job->call;
	struct ppe_arena arena = { 0 };
	const struct ppe_call call = { lasting->machine, &arena };
	struct cutting cutting = { regrouping, *regrouping->judge, UINT32_MAX };

	cutting.judge.call = &call;
	ppe_arena_borrow(lasting->arena, &arena, find_cut, &cutting);
	return cutting.cut;
}

/* Each part takes events in their order. */
static const char *split(struct regrouping *regrouping, const struct ppe_event *member)
{
	size_t parts = 0;

	regrouping->ranks = (struct ppe_map){ 0 };
	gather(regrouping, member);
	for (uint32_t cut = 0; cut != UINT32_MAX; parts++) {
		cut = next_cut(regrouping);
		for (size_t i = 0; i < regrouping->rests.count; i++) {
			struct rest *rest = &regrouping->rests.items[i];

			for (; rest->next < rest->events.count &&
			       ppe_event_span(rest->events.items[rest->next]).start < cut;
			     rest->next++)
				*rank_of(regrouping,
					 rest->events.items[rest->next]->written->node) = parts;
		}
	}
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

void ppe_offer_regrouping(struct ppe_job *job, const struct ppe_judge *judge,
			  struct ppe_finding *finding, struct ppe_group group,
			  const struct ppe_objection *objection)
{
	const struct ppe_event *member = group.events[objection->member];
	const struct ppe_misfit *misfit = objection->misfit;
	struct regrouping regrouping = { .job = job,
					 .judge = judge,
					 .written = ppe_written_group(member),
					 .repeated_end = end_of_sampler(group) };

	if (!regrouping.written || misfit->cause == PPE_BY_EXCLUSIVE)
		return;
	if (misfit->counters.scheduler == PPE_IN_OPENING_ORDER)
		ppe_report_fix(job->report, finding, regrouping.written->span,
			       reorder(&regrouping, group, misfit), "an order that fits");
	ppe_report_fallback_fix(
		job->report, finding, regrouping.written->span, split(&regrouping, member),
		group.events[0]->modifiers.letters & PPE_MOD_PINNED ?
			"groups that fit; they take turns on the counters, so they cannot be pinned" :
			"groups that fit; they take turns on the counters");
}
