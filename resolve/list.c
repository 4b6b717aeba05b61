/* Lists what a machine can count. */
#include "lib/result.h"
#include "pmu/format.h"
#include "pmu/load.h"
#include "pmu/match.h"
#include "pmu/names.h"
#include "pmu/table/table.h"
#include "pmu/tracefs.h"
#include "resolve/encode.h"
#include "resolve/explain/explain.h"
#include "resolve/resolve.h"
#include "resolve/terms.h"
#include "verdict/verdict.h"

#include <errno.h>

struct listing {
	struct ppe_result *result;
	struct ppe_job *job;
	struct ppe_list_options options;
	struct ppe_pmus family; /* the PMUs being listed as one */
	const char *family_name;
	size_t unusable;
	const char *first_unusable;
};

static bool mentions(const char *text, const char *part)
{
	return text && ppe_contains_nocase(text, part);
}

static bool is_wanted(const struct listing *listing, const struct ppe_definition *definition)
{
	const struct ppe_list_options *options = &listing->options;
	const struct ppe_call *call = &listing->job->call;
	const char *pattern = options->pattern, *search = options->search;

	if (definition->flags & PPE_EVENT_DEPRECATED && !(options->flags & PPE_LIST_DEPRECATED))
		return false;
	if (pattern &&
	    (ppe_is_glob(pattern) ?
		     !ppe_glob_match(pattern, ppe_lowercase(call->arena, definition->name)) :
		     !mentions(definition->name, pattern)))
		return false;
	return !search || mentions(definition->name, search) ||
	       mentions(ppe_definition_summary(call, definition), search) ||
	       (definition->prose &&
		mentions(ppe_table_prose(call, definition->prose, PPE_PROSE_DETAILS), search));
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
	ppe_find_bare_name(listing->job, definition->name, &matches);
	return matches.count == listing->family.count &&
	       matches.items[0].pmu == listing->family.items[0] &&
	       matches.items[0].definition->source == definition->source;
}

static void list_event(struct listing *listing, const struct ppe_definition *definition)
{
	static const struct ppe_event_node nowhere;
	struct ppe_job *job = listing->job;
	struct ppe_written_event *written = PPE_NEW(job->call.arena, struct ppe_written_event);
	struct ppe_encoder encoder = {
		.job = job, .event = { .pmu = listing->family.items[0], .written = written }
	};
	struct ppe_buffer terms = { .arena = job->call.arena };
	const struct ppe_field *homonym =
		ppe_pmu_format(&job->call, encoder.event.pmu, definition->name);

	*written = (struct ppe_written_event){ .node = &nowhere,
					       .terms = &ppe_no_terms,
					       .further_instances = listing->family.count - 1 };
	ppe_appendf(&terms, "%s%s",
		    definition->source == PPE_SOURCE_GENERIC ? "hw:" :
		    homonym				     ? "event=" :
							       "",
		    definition->name);
	encoder.event.definition = with_zero_parameters(&terms, definition);
	if (!ppe_encode(&encoder) ||
	    (definition->source != PPE_SOURCE_TRACEPOINT && !ppe_is_plain_word(definition->name))) {
		if (!listing->unusable++)
			listing->first_unusable = ppe_sprintf(
				job->call.arena, "%s/%s/", listing->family_name, definition->name);
		return;
	}
	if (ppe_is_unmapped(&job->call, &encoder.event))
		return;
	written->name =
		bare_name_suffices(listing, definition) ?
			definition->name :
			ppe_sprintf(job->call.arena, "%s/%s/", listing->family_name, terms.data);
	encoder.event.flags |= PPE_EVENT_LEADS;
	ppe_job_add_event(job, &job->events, &encoder.event);
}

static void list_family(struct listing *listing)
{
	const struct ppe_call *call = &listing->job->call;
	struct ppe_pmu *pmu = listing->family.items[0];
	ppe_definitions events = { 0 };

	PPE_PUSH(call->arena, &listing->result->pmus,
		 ((struct ppe_listed_pmu){ listing->family_name, pmu, listing->family.count }));
	if (listing->options.flags & PPE_LIST_NO_EVENTS)
		return;
	if (pmu->kind == PPE_PMU_CORE)
		ppe_generic_events(call->arena, &events);
	if (pmu == call->machine->tracepoint)
		ppe_find_tracepoints(call, "*", "*", &events);
	ppe_pmu_events(call, pmu, &events);
	for (size_t i = 0; i < events.count; i++)
		if (is_wanted(listing, events.items[i]))
			list_event(listing, events.items[i]);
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
		uint64_t one[PPE_CONFIG_WORDS], other[PPE_CONFIG_WORDS];

		if (!ppe_equal(x.items[i]->name, y.items[i]->name) ||
		    ppe_encode_definition(call, a, x.items[i], one) !=
			    ppe_encode_definition(call, b, y.items[i], other) ||
		    memcmp(one, other, sizeof(one)) != 0)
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

static void list(struct ppe_result *result, const void *options)
{
	struct listing listing = { .result = result, .job = &result->job };
	const struct ppe_call *call = &result->job.call;
	struct ppe_pmus pmus = { 0 };

	listing.options = *(const struct ppe_list_options *)options;
	if (listing.options.pattern)
		listing.options.pattern = ppe_lowercase(call->arena, listing.options.pattern);
	ppe_match_pmus(call, listing.options.pmu ? listing.options.pmu : "*", &pmus);
	if (!pmus.count || !ppe_pmu_exists(pmus.items[0])) {
		ppe_report(&result->report, PPE_CODE_UNKNOWN_PMU, ppe_span_at(0),
			   "no PMU on this machine matches '%s'", listing.options.pmu);
		return;
	}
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
	ppe_finish_groups(listing.job);
	if (listing.unusable)
		ppe_report(
			&result->report, PPE_CODE_NOT_LISTED, ppe_span_at(0),
			"left out as unusable on this machine: %zu; resolve one, such as %s, to see why",
			listing.unusable, listing.first_unusable);
	else if (!(listing.options.flags & PPE_LIST_NO_EVENTS) && !ppe_has_table(call))
		ppe_help_with_table(listing.job,
				    ppe_report(&result->report, PPE_CODE_NOT_LISTED, ppe_span_at(0),
					       "vendor events are left out"));
}

int ppe_list(struct ppe_machine *machine, const struct ppe_list_options *options,
	     struct ppe_result **result, struct ppe_error *error)
{
	struct ppe_list_options own;
	int status = ppe_copy_sized(&own, sizeof(own), options, error);

	*result = NULL;
	if (!status && own.flags >= 2 * (uint64_t)PPE_LIST_NO_EVENTS)
		status = ppe_fail(error, EINVAL, "a flag is newer than this library");
	return status ? status : ppe_produce(machine, "", NULL, list, &own, result, error);
}

const struct ppe_listed_pmu *ppe_result_pmu(const struct ppe_result *result, size_t index)
{
	return index < result->pmus.count ? &result->pmus.items[index] : NULL;
}

size_t ppe_event_instances(const struct ppe_event *event)
{
	return 1 + (size_t)event->written->further_instances;
}
