/* Offers the machine's events that measure the same as one that it lacks. */
#include "resolve/explain/explain.h"

enum { MOST_OFFERED = 2 };

struct offer {
	const struct ppe_measure *measure;
	const char *text;
	int rank; /* the lowest comes first */
};

static bool count_alike(const struct ppe_measure *a, const struct ppe_measure *b)
{
	return a->caveat && b->caveat ? ppe_equal(a->caveat, b->caveat) : a->caveat == b->caveat;
}

const char *ppe_word_equivalence(struct ppe_arena *arena, const struct ppe_measure *wanted,
				 const struct ppe_measure *found)
{
	const char *kind = found->kind == PPE_BY_METRIC ? "metric" : "event",
		   *title = ppe_quantity_of(found)->name;

	if (count_alike(wanted, found))
		return ppe_sprintf(arena, "the same here: this CPU's %s for %s", kind, title);
	if (found->caveat)
		return ppe_sprintf(arena, "approximate: for %s, but it %s", title, found->caveat);
	return ppe_sprintf(arena, "approximate: this CPU's %s for all %s; '%s' %s", kind, title,
			   wanted->name, wanted->caveat);
}

/* The row's event as it must be written in that place, or NULL if it cannot stand there. */
static const char *text_of(const struct ppe_call *call, const struct ppe_matches *matches,
			   const struct ppe_pmu *owner)
{
	const struct ppe_match *first = &matches->items[0];
	struct ppe_matches namesakes = { 0 };

	if (first->definition->source == PPE_SOURCE_GENERIC)
		return NULL;
	for (size_t i = 0; owner && i < matches->count; i++)
		if (matches->items[i].pmu == owner)
			return first->definition->name;
	if (owner)
		return NULL;
	/* A bare name would also open the event of that name on a PMU such as Arm's DSU. */
	ppe_find_bare_name(call, first->definition->name, &namesakes);
	return namesakes.count > matches->count && matches->count == 1 ?
		       ppe_sprintf(call->arena, "%s/%s/", first->pmu->name,
				   first->definition->name) :
		       first->definition->name;
}

static int compare_offers(const void *left, const void *right)
{
	const struct offer *a = left, *b = right;

	if (a->rank != b->rank)
		return a->rank - b->rank;
	return (a->measure > b->measure) - (a->measure < b->measure);
}

bool ppe_help_with_quantity(struct ppe_evlist *evlist, struct ppe_diag *diag,
			    const struct ppe_measure *quantity)
{
	const struct ppe_call *call = &evlist->call;
	const char *absence = ppe_why_family_lacks(call, quantity);

	for (const struct ppe_measure *row = quantity; (row = ppe_next_measure(row));) {
		const struct ppe_matches matches = ppe_events_of_measure(call, row);

		if (matches.count && matches.items[0].definition->source != PPE_SOURCE_GENERIC) {
			ppe_report_help(evlist->report, diag, "for %s, see %s/%s/", quantity->name,
					ppe_family_name(call, matches.items[0].pmu), row->name);
			return true;
		}
	}
	if (absence)
		ppe_report_help(evlist->report, diag, "nothing here measures %s: %s",
				quantity->name, absence);
	return absence;
}

bool ppe_offer_equivalents(struct ppe_evlist *evlist, struct ppe_diag *diag, struct ppe_span span,
			   const struct ppe_pmu *owner, const struct ppe_measure *wanted)
{
	const struct ppe_call *call = &evlist->call;
	PPE_VECTOR(struct offer) offers = { 0 };

	if (!diag || !wanted)
		return false;
	for (const struct ppe_measure *row = ppe_quantity_of(wanted);
	     (row = ppe_next_measure(row));) {
		const struct ppe_matches matches = ppe_events_of_measure(call, row);
		struct offer offer = { row, matches.count ? text_of(call, &matches, owner) : NULL,
				       0 };

		if (!offer.text)
			continue;
		/* Better an approximation on every type of core than the same on one of them. */
		if (!owner && ppe_pmu_is_core(call, matches.items[0].pmu) &&
		    matches.count < ppe_core_pmus(call)->count)
			offer.rank += 2;
		offer.rank += !count_alike(wanted, row);
		PPE_PUSH(call->arena, &offers, offer);
	}
	PPE_SORT(&offers, compare_offers);
	for (size_t i = 0; i < offers.count && i < MOST_OFFERED; i++) {
		struct ppe_fix_link *link = ppe_report_fix(
			evlist->report, diag, span, offers.items[i].text,
			ppe_word_equivalence(call->arena, wanted, offers.items[i].measure));

		if (!link)
			continue;
		link->is_fallback = i && !offers.items[0].rank;
		link->is_approximate = !count_alike(wanted, offers.items[i].measure);
	}
	if (!offers.count && !diag->public.help)
		ppe_help_with_quantity(evlist, diag, ppe_quantity_of(wanted));
	return offers.count;
}

void ppe_offer_for_generic(struct ppe_evlist *evlist, struct ppe_diag *diag,
			   const struct ppe_event *event, const char *generic)
{
	const struct ppe_word word = ppe_generic_word(event);
	const bool is_bare = word.span.start == event->written->node->head.span.start;

	if (!event->written->node->is_translated)
		ppe_offer_equivalents(evlist, diag, word.span, is_bare ? NULL : event->pmu,
				      ppe_quantity_asked_by(generic));
}
