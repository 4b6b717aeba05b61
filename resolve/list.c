/* Lists what a machine can count. */
#include "resolve/explain/explain.h"
#include "resolve/search.h"

struct listing {
	struct ppe_job *job;
	ppe_listed_pmus *listed;
	ppe_event_filter *can_open;
	struct ppe_list_options options;
	struct ppe_search *search; /* may be NULL */
	struct ppe_pmus family;	   /* the PMUs being listed as one */
	const char *family_name;
	size_t unusable;
	const char *first_unusable;
};

static bool is_wanted(const struct listing *listing, const struct ppe_definition *definition)
{
	const struct ppe_list_options *options = &listing->options;

	if (definition->flags & PPE_EVENT_DEPRECATED && !(options->flags & PPE_LIST_DEPRECATED))
		return false;
	return !options->pattern ||
	       ppe_name_matches(listing->job->call.arena, options->pattern, definition->name);
}

/* A copy with each parameter set to 0, which `terms` gains. */
static const struct ppe_definition *with_zero_parameters(struct ppe_buffer *terms,
							 const struct ppe_definition *definition)
{
	struct ppe_definition *copy = PPE_NEW(terms->arena, struct ppe_definition);
	struct ppe_buffer names = { .arena = terms->arena };

	*copy = *definition;
	copy->settings = (struct ppe_settings){ 0 };
	for (size_t i = 0; i < definition->settings.count; i++) {
		struct ppe_setting setting = definition->settings.items[i];

		if (setting.is_parameter) {
			ppe_appendf(terms, ",%s=0", setting.name);
			ppe_append_item(&names, " and ", setting.name);
		}
		setting.is_parameter = false;
		PPE_PUSH(terms->arena, &copy->settings, setting);
	}
	if (!names.data)
		return definition;
	copy->description =
		ppe_sprintf(terms->arena, "Give %s the values that you want", names.data);
	return copy;
}

static bool bare_name_suffices(struct listing *listing, const struct ppe_definition *definition)
{
	struct ppe_matches matches = { 0 };

	if (definition->source == PPE_SOURCE_SYSFS)
		return false;
	if (definition->source == PPE_SOURCE_TRACEPOINT)
		return true;
	/* What a search finds is for typing, and this would get a warning about the other cores. */
	if (listing->search && listing->family.items[0]->kind == PPE_PMU_CORE &&
	    ppe_core_pmus(&listing->job->call)->count > 1)
		return false;
	ppe_find_bare_name(&listing->job->call, definition->name, &matches);
	return matches.count == listing->family.count &&
	       matches.items[0].pmu == listing->family.items[0] &&
	       matches.items[0].definition->source == definition->source;
}

static void leave_out(struct listing *listing, const struct ppe_definition *definition)
{
	/* Every core PMU lacks many of the generic events, which is nothing to remark on. */
	if (definition->source != PPE_SOURCE_GENERIC && !listing->unusable++)
		listing->first_unusable = ppe_sprintf(listing->job->call.arena, "%s/%s/",
						      listing->family_name, definition->name);
}

/* Some uncore boxes all list a fixed counter that only the first has. */
static bool opens_on_last_instance(const struct listing *listing, struct ppe_event event)
{
	event.pmu = listing->family.items[listing->family.count - 1];
	return listing->family.count == 1 || listing->can_open(listing->job->evlist, &event);
}

/* Returns NULL if it is left out. */
static struct ppe_event *list_event(struct listing *listing,
				    const struct ppe_definition *definition)
{
	struct ppe_job *job = listing->job;
	struct ppe_match match = { listing->family.items[0], NULL };
	struct ppe_buffer terms = { .arena = job->call.arena };
	struct ppe_written_event *written;
	struct ppe_encoding encoding;
	struct ppe_event *event;

	if (definition->source == PPE_SOURCE_GENERIC)
		ppe_append(&terms, "hw:");
	else if (ppe_pmu_has_format(&job->call, match.pmu, definition->name))
		ppe_append(&terms, "event=");
	ppe_append(&terms, definition->name);
	match.definition = with_zero_parameters(&terms, definition);
	if (!ppe_encode(&job->call, match, &ppe_no_terms, &encoding, NULL) ||
	    (definition->source != PPE_SOURCE_TRACEPOINT && !ppe_is_plain_word(definition->name))) {
		leave_out(listing, definition);
		return NULL;
	}
	written = PPE_NEW(job->call.arena, struct ppe_written_event);
	written->terms = &ppe_no_terms;
	written->further_instances = listing->family.count - 1;
	written->name =
		bare_name_suffices(listing, definition) ?
			definition->name :
			ppe_sprintf(job->call.arena, "%s/%s/", listing->family_name, terms.data);
	event = ppe_job_add_event(job, written, &encoding);
	if (!event)
		return NULL;
	event->flags |= PPE_EVENT_LEADS;
	if (!listing->can_open(job->evlist, event)) {
		job->evlist->events.count--;
		leave_out(listing, definition);
		return NULL;
	}
	if (!opens_on_last_instance(listing, *event)) {
		written->further_instances = 0;
		written->name = ppe_sprintf(job->call.arena, "%s/%s/", match.pmu->name, terms.data);
	}
	return event;
}

static bool is_on_every_core(const struct ppe_call *call, const struct ppe_definition *definition)
{
	const bool is_generic = definition->source == PPE_SOURCE_GENERIC;
	struct ppe_matches matches = { 0 };

	ppe_find_bare_name(call, definition->name, &matches);
	for (size_t i = 0; i < matches.count; i++)
		if (!ppe_pmu_is_core(call, matches.items[i].pmu) ||
		    (matches.items[i].definition->source == PPE_SOURCE_GENERIC) != is_generic)
			return false;
	return matches.count && matches.count == ppe_core_pmus(call)->count;
}

static void list_if_found(struct listing *listing, const struct ppe_definition *definition)
{
	const struct ppe_call *call = &listing->job->call;
	struct ppe_pmu *pmu = listing->family.items[0];
	struct ppe_ranked_row found = { .rank = ppe_rank_event(listing->search, pmu, definition),
					.pmu = pmu,
					.bare_name = definition->name };

	if (found.rank.by == PPE_NOT_MATCHED ||
	    !(found.row.event = list_event(listing, definition)))
		return;
	found.row.name = ppe_name_of(found.row.event);
	found.may_be_bare = pmu->kind == PPE_PMU_CORE && is_on_every_core(call, definition);
	found.row.description =
		ppe_definition_summary(call, ppe_described_as(call, pmu, definition));
	ppe_add_search_row(listing->search, found);
}

static void find_events(const struct listing *listing, struct ppe_pmu *pmu, ppe_definitions *events)
{
	const struct ppe_call *call = &listing->job->call;

	if (listing->search && listing->search->is_settled) {
		ppe_events_of_quantities(listing->search, pmu, events);
		return;
	}
	if (pmu->kind == PPE_PMU_CORE)
		ppe_generic_events(call->arena, events);
	if (pmu == call->machine->tracepoint)
		ppe_find_tracepoints(call, "*", "*", events);
	ppe_pmu_events(call, pmu, events);
}

static void list_family(struct listing *listing)
{
	const struct ppe_call *call = &listing->job->call;
	struct ppe_pmu *pmu = listing->family.items[0];
	ppe_definitions events = { 0 };

	PPE_PUSH(call->arena, listing->listed,
		 ((struct ppe_listed_pmu){ listing->family_name, pmu, listing->family.count }));
	if (listing->options.flags & PPE_LIST_NO_EVENTS)
		return;
	ppe_warn_of_unreadable_pmu(listing->job, ppe_span_at(0), pmu);
	find_events(listing, pmu, &events);
	for (size_t i = 0; i < events.count; i++) {
		if (!is_wanted(listing, events.items[i]))
			continue;
		if (listing->search)
			list_if_found(listing, events.items[i]);
		else
			list_event(listing, events.items[i]);
	}
}

static bool have_same_fields(const struct ppe_call *call, struct ppe_pmu *a, struct ppe_pmu *b)
{
	size_t count = ppe_pmu_format_count(call, a);

	if (count != ppe_pmu_format_count(call, b))
		return false;
	for (size_t i = 0; i < count; i++) {
		const struct ppe_field *x = ppe_pmu_format_at(call, a, i),
				       *y = ppe_pmu_format_at(call, b, i);

		if (!ppe_equal(x->name, y->name) || !ppe_equal(x->bits, y->bits))
			return false;
	}
	return true;
}

static bool have_same_events(const struct ppe_call *call, struct ppe_pmu *a, struct ppe_pmu *b)
{
	ppe_definitions x = { 0 }, y = { 0 };

	ppe_pmu_events(call, a, &x);
	ppe_pmu_events(call, b, &y);
	for (size_t i = 0; i < x.count && x.count == y.count; i++) {
		struct ppe_encoding one, other;

		if (!ppe_equal(x.items[i]->name, y.items[i]->name) ||
		    ppe_encode(call, (struct ppe_match){ a, x.items[i] }, &ppe_no_terms, &one,
			       NULL) != ppe_encode(call, (struct ppe_match){ b, y.items[i] },
						   &ppe_no_terms, &other, NULL) ||
		    memcmp(one.config.words, other.config.words, sizeof(one.config.words)) != 0)
			return false;
	}
	return x.count == y.count;
}

/* Instances fold only if their shared name stands for exactly them, and they are alike. */
static size_t foldable(struct listing *listing, const struct ppe_pmus *pmus, size_t at)
{
	const struct ppe_call *call = &listing->job->call;
	struct ppe_pmu *first = pmus->items[at];
	struct ppe_pmus family = { 0 };

	if (!first->first_of_family ||
	    !ppe_match_pmus(call, ppe_family_name(call, first), &family) ||
	    at + family.count > pmus->count)
		return 1;
	for (size_t i = 0; i < family.count; i++)
		if (family.items[i] != pmus->items[at + i] || family.items[i]->problem ||
		    (i && (!have_same_fields(call, first, family.items[i]) ||
			   !have_same_events(call, first, family.items[i]))))
			return 1;
	return family.count;
}

/* Reading the other PMUs would take most of the time. */
static void keep_pmus_of_quantity(const struct listing *listing, struct ppe_pmus *pmus)
{
	size_t kept = 0;

	for (size_t i = 0; i < pmus->count; i++) {
		ppe_definitions events = { 0 };

		ppe_events_of_quantities(listing->search, pmus->items[i], &events);
		if (events.count)
			pmus->items[kept++] = pmus->items[i];
	}
	pmus->count = kept;
}

void ppe_list_events(struct ppe_evlist *evlist, const struct ppe_list_options *options,
		     struct ppe_search *search, ppe_event_filter *can_open, ppe_listed_pmus *listed)
{
	struct ppe_job job = ppe_start_job(evlist, "");
	struct listing listing = {
		.job = &job,
		.listed = listed,
		.can_open = can_open,
		.options = *options,
		.search = search,
	};
	const struct ppe_call *call = &evlist->call;
	struct ppe_pmus pmus = { 0 };

	if (listing.options.pattern)
		listing.options.pattern = ppe_lowercase(call->arena, listing.options.pattern);
	ppe_match_pmus(call, listing.options.pmu ? listing.options.pmu : "*", &pmus);
	if (!pmus.count || !ppe_pmu_exists(pmus.items[0])) {
		ppe_report(evlist->report, PPE_CODE_UNKNOWN_PMU, ppe_span_at(0),
			   "no PMU on this machine matches '%s'", listing.options.pmu);
		return;
	}
	if (search && search->is_settled)
		keep_pmus_of_quantity(&listing, &pmus);
	for (size_t i = 0; i < pmus.count; i++)
		ppe_pmu_load(call, pmus.items[i]);
	for (size_t at = 0; at < pmus.count; at += listing.family.count) {
		listing.family =
			(struct ppe_pmus){ pmus.items + at, foldable(&listing, &pmus, at), 0 };
		listing.family_name = listing.family.count > 1 ?
					      ppe_family_name(call, pmus.items[at]) :
					      pmus.items[at]->name;
		list_family(&listing);
	}
	if (listing.unusable)
		ppe_report(
			evlist->report, PPE_CODE_NOT_LISTED, ppe_span_at(0),
			"left out as unusable on this machine: %zu; resolve one, such as %s, to see why",
			listing.unusable, listing.first_unusable);
	else if (!(listing.options.flags & PPE_LIST_NO_EVENTS) && !ppe_has_table(call))
		ppe_help_with_table(evlist,
				    ppe_report(evlist->report, PPE_CODE_NOT_LISTED, ppe_span_at(0),
					       "vendor events are left out"));
}
