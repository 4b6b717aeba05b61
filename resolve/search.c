/*
 * Ranks events and metrics by how well they match a search. Every term of the search must be there.
 *
 * "TLB misses" has the terms tlb and miss. The quantities "data TLB misses" and "L1 data TLB
 * misses" have both, and one and two terms more. So their events come first, in that order. Then
 * come the events that have both terms in their names, and last those that have them in their
 * descriptions.
 */
#include "resolve/search.h"

#include "pmu/table.h"
#include "resolve/resolve.h"

#include <errno.h>

enum { MOST_TERMS = 32 };

/* The search's terms that a text has, and how many others. */
struct overlap {
	uint64_t terms;
	int others;
};

static struct overlap overlap_with(const struct ppe_search *search, const char *text)
{
	struct overlap overlap = { 0 };

	for (struct ppe_term_reader words = { .rest = text }; ppe_next_term(&words);) {
		uint64_t found = 0;

		for (size_t i = 0; i < search->terms.count; i++)
			found |= (uint64_t)ppe_equal(search->terms.items[i], words.term) << i;
		overlap.terms |= found;
		overlap.others += !found;
	}
	return overlap;
}

static bool has_all(const struct ppe_search *search, uint64_t terms)
{
	return terms && terms == (1ULL << search->terms.count) - 1;
}

static int compare_quantities(const void *left, const void *right)
{
	const struct ppe_matched_quantity *a = left, *b = right;

	if (a->distance != b->distance)
		return a->distance - b->distance;
	return (a->quantity > b->quantity) - (a->quantity < b->quantity);
}

static void find_quantities(struct ppe_search *search)
{
	for (const struct ppe_measure *it = NULL; (it = ppe_next_quantity(it));) {
		const struct overlap title = overlap_with(search, it->name);
		/* A term that only its further words have makes it a little worse. */
		const struct ppe_matched_quantity found = {
			it, 2 * title.others + !has_all(search, title.terms)
		};

		if (has_all(search, title.terms | overlap_with(search, it->words).terms))
			PPE_PUSH(search->call->arena, &search->quantities, found);
	}
	PPE_SORT(&search->quantities, compare_quantities);
}

static void rank_rows(struct ppe_search *search, struct ppe_matched_quantity matched)
{
	for (const struct ppe_measure *row = matched.quantity; (row = ppe_next_measure(row));) {
		const struct ppe_matches matches = ppe_events_of_measure(search->call, row);

		for (size_t i = 0; i < matches.count; i++)
			PPE_PUSH(search->call->arena, &search->events,
				 ((struct ppe_ranked_event){
					 matches.items[i],
					 { PPE_BY_QUANTITY, matched.distance, row } }));
	}
}

static bool is_a_title(const struct ppe_search *search)
{
	return search->quantities.count && !search->quantities.items[0].distance;
}

/* "branches" is the quantity, on a machine with a generic event of that name and on any other. */
static bool is_whole_name(const struct ppe_search *search, const char *name)
{
	return !is_a_title(search) && ppe_equal_nocase(name, search->text);
}

static bool is_settled_by_quantity(const struct ppe_search *search)
{
	const struct ppe_call *call = search->call;
	struct ppe_matches named = { 0 };

	if (!search->wants_only_best || search->is_narrowed || !search->quantities.count)
		return false;
	if (is_a_title(search))
		return true;
	ppe_find_bare_name(call, search->text, &named);
	return !named.count && !ppe_table_has_metric(call, search->text);
}

struct ppe_search *ppe_start_search(const struct ppe_call *call, const char *text,
				    bool wants_only_best, bool is_narrowed)
{
	struct ppe_search *search = PPE_NEW(call->arena, struct ppe_search);

	*search = (struct ppe_search){ .call = call,
				       .text = ppe_trim(ppe_strdup(call->arena, text)),
				       .wants_only_best = wants_only_best,
				       .is_narrowed = is_narrowed };
	for (struct ppe_term_reader words = { .rest = text }; ppe_next_term(&words);) {
		if (search->terms.count == MOST_TERMS)
			ppe_throw(call->arena, EINVAL, "a search is past the limit of %d words",
				  MOST_TERMS);
		PPE_PUSH(call->arena, &search->terms, ppe_strdup(call->arena, words.term));
	}
	find_quantities(search);
	if (wants_only_best && !is_narrowed && search->quantities.count)
		search->quantities.count = 1;
	for (size_t i = 0; i < search->quantities.count; i++)
		rank_rows(search, search->quantities.items[i]);
	search->is_settled = is_settled_by_quantity(search);
	return search;
}

void ppe_events_of_quantities(const struct ppe_search *search, const struct ppe_pmu *pmu,
			      ppe_definitions *events)
{
	for (size_t i = 0; i < search->events.count; i++)
		if (search->events.items[i].match.pmu == pmu)
			PPE_PUSH(search->call->arena, events,
				 search->events.items[i].match.definition);
}

/* That of the best quantity that has the event, or NULL. */
static const struct ppe_rank *rank_by_quantity(const struct ppe_search *search,
					       const struct ppe_pmu *pmu,
					       const struct ppe_definition *definition)
{
	for (size_t i = 0; i < search->events.count; i++) {
		const struct ppe_match *match = &search->events.items[i].match;

		if (match->pmu == pmu && match->definition->source == definition->source &&
		    ppe_equal(match->definition->name, definition->name))
			return &search->events.items[i].rank;
	}
	return NULL;
}

static bool mentions(const char *text, const char *part)
{
	return text && ppe_contains_nocase(text, part);
}

static struct ppe_rank rank_texts(const struct ppe_search *search, const char *name,
				  const char *summary, const char *details)
{
	const struct overlap of_name = overlap_with(search, name);
	/* Terms in the name count for more than a short name does. */
	struct ppe_rank rank = { PPE_BY_NAME,
				 of_name.others - MOST_TERMS * __builtin_popcountll(of_name.terms),
				 NULL };
	uint64_t terms = of_name.terms;

	if (has_all(search, terms))
		return rank;
	if (has_all(search, terms |= overlap_with(search, summary).terms))
		rank.by = PPE_BY_SUMMARY;
	else if (has_all(search, terms | overlap_with(search, details).terms))
		rank.by = PPE_BY_DETAILS;
	else if (mentions(name, search->text) || mentions(summary, search->text) ||
		 mentions(details, search->text))
		rank.by = PPE_BY_PART_OF_A_WORD;
	else
		rank.by = PPE_NOT_MATCHED;
	return rank;
}

struct ppe_rank ppe_rank_event(const struct ppe_search *search, struct ppe_pmu *pmu,
			       const struct ppe_definition *definition)
{
	const struct ppe_call *call = search->call;
	const char *name = definition->name;
	const struct ppe_rank *known = rank_by_quantity(search, pmu, definition);

	if (is_whole_name(search, name))
		return (struct ppe_rank){ PPE_BY_WHOLE_NAME, 0, known ? known->measure : NULL };
	if (known)
		return *known;
	definition = ppe_described_as(call, pmu, definition);
	return rank_texts(search, name, ppe_definition_summary(call, definition),
			  definition->prose ?
				  ppe_table_prose(call, definition->prose, PPE_PROSE_DETAILS) :
				  NULL);
}

struct ppe_rank ppe_rank_metric(const struct ppe_search *search, const char *name,
				const char *summary, const char *details)
{
	if (is_whole_name(search, name))
		return (struct ppe_rank){ PPE_BY_WHOLE_NAME, 0, NULL };
	for (size_t i = 0; i < search->quantities.count; i++) {
		const struct ppe_matched_quantity *matched = &search->quantities.items[i];

		for (const struct ppe_measure *row = matched->quantity;
		     (row = ppe_next_measure(row));)
			if (row->kind == PPE_BY_METRIC && ppe_equal_nocase(row->name, name) &&
			    ppe_measure_applies(search->call, row))
				return (struct ppe_rank){ PPE_BY_QUANTITY, matched->distance, row };
	}
	return search->is_settled ? (struct ppe_rank){ PPE_NOT_MATCHED, 0, NULL } :
				    rank_texts(search, name, summary, details);
}

void ppe_add_search_row(struct ppe_search *search, struct ppe_ranked_row found)
{
	const struct ppe_measure *measure = found.rank.measure;

	if (found.rank.by == PPE_NOT_MATCHED)
		return;
	if (measure && found.row.name) {
		found.row.quantity = ppe_quantity_of(measure)->name;
		found.row.caveat = measure->caveat;
		found.row.is_related = found.rank.distance > search->quantities.items[0].distance;
	}
	found.order = search->rows.count;
	PPE_PUSH(search->call->arena, &search->rows, found);
}

static bool is_of_core(const struct ppe_ranked_row *found)
{
	return found->pmu && found->pmu->kind == PPE_PMU_CORE;
}

int ppe_compare_ranks(const struct ppe_rank *a, const struct ppe_rank *b)
{
	if (a->by != b->by)
		return (int)a->by - (int)b->by;
	if (a->distance != b->distance || a->by != PPE_BY_QUANTITY)
		return a->distance - b->distance;
	return (a->measure > b->measure) - (a->measure < b->measure);
}

/* Where only words match, a core's events are more often meant than the many of the uncore. */
static int compare_rows(const void *left, const void *right)
{
	const struct ppe_ranked_row *a = left, *b = right;
	int order = ppe_compare_ranks(&a->rank, &b->rank);

	if (a->rank.by == b->rank.by && a->rank.by != PPE_BY_QUANTITY &&
	    is_of_core(a) != is_of_core(b))
		order = is_of_core(b) - is_of_core(a);
	return order ? order : (a->order > b->order) - (a->order < b->order);
}

static bool is_of_quantity(const struct ppe_ranked_row *found, const char *title)
{
	return found->row.quantity == title;
}

/* Otherwise something that only shares its words would pass for the answer. */
static void say_if_absent(struct ppe_search *search)
{
	const struct ppe_matched_quantity *best =
		search->is_narrowed ? NULL : search->quantities.items;

	for (size_t i = 0; best && i < search->rows.count; i++)
		if (is_of_quantity(&search->rows.items[i], best->quantity->name) ||
		    search->rows.items[i].rank.by == PPE_BY_WHOLE_NAME)
			return;
	if (best)
		ppe_add_search_row(
			search, (struct ppe_ranked_row){
					.rank = { PPE_BY_QUANTITY, best->distance, best->quantity },
					.row = { .quantity = best->quantity->name,
						 .caveat = ppe_why_not_measured(
							 search->call, best->quantity) } });
}

/* `cores` has the core PMUs that have one of the best events. */
static void say_if_partial(struct ppe_search *search, const struct ppe_map *cores)
{
	const struct ppe_call *call = search->call;
	const struct ppe_pmus *all = ppe_core_pmus(call);
	struct ppe_search_row *first = &search->rows.items[0].row;
	struct ppe_buffer others = { .arena = call->arena };

	for (size_t i = 0; i < all->count; i++)
		if (!ppe_map_find(cores, (struct ppe_key){ .a = (uintptr_t)all->items[i] }) &&
		    ppe_pmu_is_online(call, all->items[i]))
			ppe_append_item(&others, " or ", all->items[i]->name);
	if (others.length)
		first->caveat = ppe_sprintf(call->arena, "%s%sdoes not count on %s",
					    first->caveat ? first->caveat : "",
					    first->caveat ? ", and " : "", others.data);
}

/* Each type of core has an event of its own for what the first counts. */
static void mark_best(struct ppe_search *search)
{
	struct ppe_ranked_row *first = search->rows.items;
	struct ppe_map cores = { 0 };

	for (size_t i = 0; i < search->rows.count; i++) {
		struct ppe_ranked_row *it = &search->rows.items[i];
		void **seen;

		it->row.is_best = !i;
		if (!is_of_core(first) || !is_of_core(it) ||
		    !(first->rank.by == PPE_BY_QUANTITY ?
			      is_of_quantity(it, first->row.quantity) :
			      ppe_equal(it->bare_name, first->bare_name)))
			continue;
		seen = ppe_map_at(search->call->arena, &cores,
				  (struct ppe_key){ .a = (uintptr_t)it->pmu });
		it->row.is_best = !*seen;
		*seen = it;
	}
	if (search->rows.count && is_of_core(first) && !search->is_narrowed)
		say_if_partial(search, &cores);
}

/* One bare name is shorter than one for each type of core, and holds on other machines too. */
static void use_bare_names(struct ppe_search *search)
{
	struct ppe_arena *arena = search->call->arena;
	size_t **counts = PPE_NEW_ARRAY(arena, size_t *, search->rows.count);
	struct ppe_map names = { 0 }, by_name = { 0 };

	for (size_t i = 0; i < search->rows.count; i++) {
		const struct ppe_ranked_row *it = &search->rows.items[i];

		if (!it->may_be_bare)
			continue;
		counts[i] = ppe_map_entry(arena, &by_name,
					  (struct ppe_key){ ppe_intern(arena, &names, it->bare_name,
								       strlen(it->bare_name)),
							    it->row.is_best, 0 },
					  sizeof(size_t));
		++*counts[i];
	}
	for (size_t i = 0; i < search->rows.count; i++)
		if (counts[i] && *counts[i] == ppe_core_pmus(search->call)->count)
			search->rows.items[i].row.name = search->rows.items[i].bare_name;
}

void ppe_finish_search(struct ppe_search *search)
{
	size_t kept = 0;

	say_if_absent(search);
	PPE_SORT(&search->rows, compare_rows);
	mark_best(search);
	use_bare_names(search);
	for (size_t i = 0; i < search->rows.count; i++)
		if (!search->wants_only_best || search->rows.items[i].row.is_best)
			search->rows.items[kept++] = search->rows.items[i];
	search->rows.count = kept;
}
