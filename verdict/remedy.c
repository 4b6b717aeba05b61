/* Turns a driver's remedy, or a schedule failure, into an edit of the user's text. */
#include "plan/plan.h"
#include "verdict/verdict.h"

#include <inttypes.h>

struct ppe_edit {
	struct ppe_span span;
	const char *text; /* NULL if nothing changes */
};

/* Takes the letters of `remove` off the event's own modifiers, and adds those of `add`. */
static struct ppe_edit edit_modifiers(struct ppe_evlist *evlist, const struct ppe_event_node *node,
				      const char *remove, const char *add)
{
	struct ppe_buffer letters = { .arena = evlist->call.arena };
	struct ppe_word word = node->tail->modifiers;
	bool slashes = ppe_node_has_slashes(node), changed = *add;
	/* The check of perf puts a bare name between slashes that the text does not have. */
	const bool needs_colon = node->tail->slashes.start == node->tail->slashes.end;
	const struct ppe_pair *last = slashes ? NULL : node->tail->parts;

	/*
	 * Other tools put each modifier after a colon of its own, so ours can only be added at the
	 * end.
	 */
	if (node->is_translated)
		return (struct ppe_edit){ ppe_span_at(node->span.end),
					  *add ? ppe_sprintf(letters.arena, ":%s", add) : NULL };
	while (last && last->next)
		last = last->next;
	if (last && ppe_looks_like_modifiers(last->name.text))
		word = last->name;
	for (const char *c = word.text; c && *c; c++) {
		if (strchr(remove, *c))
			changed = true;
		else
			ppe_append_bytes(&letters, c, 1);
	}
	ppe_append(&letters, add);
	if (!changed)
		return (struct ppe_edit){ ppe_span_at(node->span.end), NULL };
	word.span.start = slashes   ? node->tail->slashes.end :
			  word.text ? word.span.start - 1 :
				      node->span.end;
	return (struct ppe_edit){ { word.span.start, node->span.end },
				  ppe_sprintf(letters.arena, "%s%s",
					      !needs_colon || !letters.length ? "" : ":",
					      letters.data) };
}

static void offer_modifiers(struct ppe_evlist *evlist, const struct ppe_event *event,
			    struct ppe_diag *diag, const char *remove, const char *add)
{
	struct ppe_edit edit = edit_modifiers(evlist, event->written->node, remove, add);

	ppe_report_fix(evlist->report, diag, edit.span, edit.text, NULL);
}

/* The first level that works, from `highest` down. */
static void offer_precision(struct ppe_evlist *evlist, struct ppe_diag *diag,
			    const struct ppe_event *event, unsigned int highest)
{
	offer_modifiers(evlist, event, diag, "p", &"ppp"[PPE_MAX_PRECISE - highest]);
	for (unsigned int level = highest; level--;) {
		struct ppe_edit edit = edit_modifiers(evlist, event->written->node, "p",
						      &"ppp"[PPE_MAX_PRECISE - level]);

		ppe_report_fallback_fix(evlist->report, diag, edit.span, edit.text, NULL);
	}
}

static const char *letters_of(struct ppe_arena *arena, unsigned int modifiers)
{
	struct ppe_buffer letters = { .arena = arena };

	ppe_append_modifiers(&letters, (struct ppe_modifiers){ .letters = modifiers });
	return ppe_buffer_text(&letters);
}

/*
 * The letters that give these exclude bits: a level or a side by naming the others, and idle time
 * by I.
 */
static unsigned int modifiers_that_exclude(unsigned int excludes)
{
	static const unsigned int families[] = { PPE_EXCLUDE_LEVELS, PPE_EXCLUDE_SIDES };
	unsigned int modifiers = excludes & PPE_EXCLUDE_IDLE;

	for (size_t i = 0; i < PPE_COUNT(families); i++) {
		unsigned int excluded = excludes & families[i];

		if (excluded)
			modifiers |=
				excluded == families[i] ? families[i] : families[i] & ~excluded;
	}
	return modifiers;
}

static void offer_excluding(struct ppe_evlist *evlist, struct ppe_diag *diag,
			    const struct ppe_event *event, unsigned int excludes)
{
	/* With no level named, all are counted. */
	unsigned int added = excludes & PPE_EXCLUDE_KERNEL ? PPE_MOD_USER : 0;

	offer_modifiers(evlist, event, diag, letters_of(evlist->call.arena, excludes | added),
			letters_of(evlist->call.arena, added));
}

static void offer_writes(struct ppe_evlist *evlist, struct ppe_diag *diag,
			 const struct ppe_event *event)
{
	const struct ppe_pair *access = event->written->node->tail->parts;

	if (access && *access->name.text == 'r')
		ppe_report_fix(evlist->report, diag, ppe_span_at(access->name.span.start + 1), "w",
			       NULL);
}

static void offer_length(struct ppe_evlist *evlist, struct ppe_diag *diag,
			 const struct ppe_event *event, uint64_t length)
{
	struct ppe_word written = event->written->node->tail->length;

	if (written.text)
		ppe_report_fix(evlist->report, diag, written.span,
			       ppe_sprintf(evlist->call.arena, "%" PRIu64, length), NULL);
}

static void offer_sibling(struct ppe_evlist *evlist, struct ppe_diag *diag,
			  const struct ppe_event *event, const char *sibling)
{
	struct ppe_span span = ppe_event_span(event);

	ppe_report_fix(evlist->report, diag, span,
		       ppe_sprintf(evlist->call.arena,
				   ppe_written_group(event) ? "%s/%s/,%s" : "{%s/%s/,%s}",
				   event->pmu->name, sibling, ppe_event_text(evlist, event)),
		       NULL);
}

static void offer_first_listed(struct ppe_evlist *evlist, struct ppe_diag *diag,
			       const struct ppe_event *event, const char *const *names)
{
	while (*names && !ppe_find_on_pmu(&evlist->call, event->pmu, *names))
		names++;
	if (*names)
		ppe_offer_event(evlist, diag, event, *names, NULL);
}

void ppe_offer_remedy(struct ppe_evlist *evlist, struct ppe_diag *diag,
		      const struct ppe_event *event, struct ppe_remedy remedy)
{
	switch (remedy.kind) {
	case PPE_CLEAR_EXCLUDES:
		offer_modifiers(
			evlist, event, diag,
			letters_of(evlist->call.arena, modifiers_that_exclude(remedy.value)), "");
		break;
	case PPE_SET_EXCLUDES:
		offer_excluding(evlist, diag, event, remedy.value);
		break;
	case PPE_SET_PRECISE_IP:
		offer_precision(evlist, diag, event, remedy.value);
		break;
	case PPE_WATCH_WRITES:
		offer_writes(evlist, diag, event);
		break;
	case PPE_UNPIN:
		offer_modifiers(evlist, event, diag, "De", "");
		break;
	case PPE_REGROUP:
		offer_modifiers(evlist, event, diag, "X", "");
		break;
	case PPE_ADD_SIBLING:
		offer_sibling(evlist, diag, event, remedy.event);
		break;
	case PPE_SET_FIELD:
		if (remedy.field == PPE_ATTR_CONFIG2)
			offer_length(evlist, diag, event, remedy.value);
		break;
	case PPE_USE_EVENT:
		offer_first_listed(evlist, diag, event, remedy.events);
		break;
	case PPE_NO_REMEDY:
		break;
	}
}

void ppe_offer_core_pmus(struct ppe_evlist *evlist, struct ppe_diag *diag,
			 const struct ppe_event *event)
{
	const struct ppe_call *call = &evlist->call;
	const struct ppe_pmus *cores = ppe_core_pmus(call);

	for (size_t i = 0; diag && i < cores->count; i++) {
		struct ppe_pmu *pmu = cores->items[i];
		const struct ppe_definition *named =
			ppe_event_with_config(call, pmu, event->config);
		struct ppe_event_code code;

		if (!ppe_event_code_of(call, pmu, event->config[0], &code) ||
		    !ppe_pmu_lacks_code(call, pmu, code))
			ppe_offer_on_pmu(evlist, diag, event->written->node, pmu,
					 named ? named->name : NULL);
	}
}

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
	struct ppe_edit edit = edit_modifiers(evlist, node, letters, "");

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
	/* Pinned groups do not multiplex: the first would keep the counters. */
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
			"groups that fit; they multiplex, so they cannot be pinned" :
			"groups that fit; they multiplex");
}
