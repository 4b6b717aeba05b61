/* Words why an event or a term does not resolve on a PMU. */
#include "resolve/explain/explain.h"

#include <errno.h>
#include <inttypes.h>

enum { MOST_PMUS_NAMED = 4 };

static bool explain_other_pmu(struct ppe_job *job, const struct ppe_written_event *written,
			      const struct ppe_pmu *pmu, struct ppe_word name)
{
	struct ppe_buffer list = { .arena = job->call.arena };
	const char *families[MOST_PMUS_NAMED];
	struct ppe_matches owners = { 0 };
	struct ppe_diag *diag;
	size_t count = 0;

	ppe_find_bare_name(&job->call, name.text, &owners);
	for (size_t i = 0; i < owners.count && count < MOST_PMUS_NAMED; i++) {
		const char *family = ppe_family_name(&job->call, owners.items[i].pmu);

		if (count && ppe_equal(families[count - 1], family))
			continue;
		families[count++] = family;
		ppe_append_item(&list, " and ", family);
	}
	if (!count)
		return false;
	diag = ppe_report(job->report, PPE_CODE_EVENT_ON_OTHER_PMU, name.span,
			  "'%s' is an event of %s, not of %s",
			  ppe_clipped(job->call.arena, name.text), list.data,
			  ppe_pmu_as_written(job, written, pmu));
	for (size_t i = 0; i < count; i++)
		ppe_report_fix(job->report, diag, written->node->head.span, families[i], NULL);
	return true;
}

static void offer_terms(struct ppe_job *job, struct ppe_pmu *pmu, struct ppe_similar *search)
{
	size_t count = ppe_pmu_format_count(&job->call, pmu);

	for (size_t i = 0; i < count; i++)
		ppe_similar_offer(search, pmu->formats[i].field.name);
	ppe_offer_term_names(search);
}

static void explain_missing_event(struct ppe_job *job, const struct ppe_written_event *written,
				  struct ppe_pmu *pmu, struct ppe_word name, struct ppe_span term)
{
	const struct ppe_definition *generic = ppe_generic_named(job->call.arena, name.text);
	struct ppe_arena *arena = job->call.arena;
	struct ppe_similar search = ppe_similar_to(name.text);
	struct ppe_diag *diag;

	if (generic) {
		ppe_explain_generic_name(job, written, pmu, name, term, generic);
		return;
	}
	if (pmu->kind == PPE_PMU_CORE && !ppe_core_pmus(&job->call)->count) {
		ppe_explain_no_core(job, written->node->head.span, written->node->head.text);
		return;
	}
	if (pmu->events_error && pmu->events_error != ENOENT) {
		ppe_report(job->report, PPE_CODE_BAD_MACHINE_FILE, name.span,
			   "cannot look up '%s': %s", ppe_clipped(arena, name.text),
			   ppe_file_problem(arena, PPE_AREA_PMUS,
					    ppe_path(arena, pmu->name, "events", NULL),
					    pmu->events_error));
		return;
	}
	if (explain_other_pmu(job, written, pmu, name))
		return;
	if (!ppe_explain_from_table(job, name, &diag)) {
		diag = ppe_report(
			job->report, PPE_CODE_UNKNOWN_EVENT, name.span,
			"%s has no event or term called '%s'%s",
			ppe_pmu_as_written(job, written, pmu), ppe_clipped(arena, name.text),
			pmu->origin == PPE_FROM_SYSFS && !pmu->event_count ?
				ppe_sprintf(arena, " (%s/events/ is missing)", pmu->name) :
				"");
		ppe_help_with_table(job->evlist, diag);
	}
	if (!diag)
		return;
	ppe_offer_pmu_names(&job->call, pmu, &search);
	offer_terms(job, pmu, &search);
	ppe_offer_other_names(job, diag, name, pmu, &search);
}

/* "PATH is missing", or why the format folder could not be read. */
static const char *missing_format(struct ppe_job *job, const struct ppe_pmu *pmu, const char *name)
{
	struct ppe_arena *arena = job->call.arena;
	bool unreadable = pmu->formats_error && pmu->formats_error != ENOENT;

	return ppe_file_problem(
		arena, PPE_AREA_PMUS,
		ppe_path(arena, pmu->name, "format", unreadable ? NULL : ppe_clipped(arena, name)),
		unreadable ? pmu->formats_error : ENOENT);
}

static void explain_missing_term(struct ppe_job *job, const struct ppe_written_event *written,
				 struct ppe_pmu *pmu, const struct ppe_config_term *term)
{
	struct ppe_buffer names = { .arena = job->call.arena };
	struct ppe_similar search = ppe_similar_to(term->name.text);
	const char *shown = ppe_clipped(job->call.arena, term->name.text);
	struct ppe_diag *diag;

	if (ppe_equal(written->node->head.text, "cpu") && !ppe_core_pmus(&job->call)->count &&
	    pmu->kind == PPE_PMU_CORE) {
		ppe_explain_no_core(job, written->node->head.span, written->node->head.text);
		return;
	}
	if (pmu->origin == PPE_FROM_SYSFS && !ppe_pmu_format_count(&job->call, pmu))
		diag = ppe_report(job->report, PPE_CODE_UNKNOWN_TERM, term->name.span,
				  "%s has no term '%s': %s", ppe_pmu_as_written(job, written, pmu),
				  shown, missing_format(job, pmu, term->name.text));
	else
		diag = ppe_report(job->report, PPE_CODE_UNKNOWN_TERM, term->name.span,
				  "%s has no term '%s'", ppe_pmu_as_written(job, written, pmu),
				  shown);
	if (!diag)
		return;
	offer_terms(job, pmu, &search);
	ppe_report_similar(job->report, diag, term->name.span, &search);
	if (term->pair->value.text && ppe_find_on_pmu(&job->call, pmu, term->name.text))
		ppe_report_fix(job->report, diag, ppe_pair_span(term->pair), term->name.text,
			       "an event takes no value");
	for (size_t i = 0; i < pmu->format_count; i++)
		ppe_append_item(&names, ", ", pmu->formats[i].field.name);
	if (names.data)
		ppe_report_help(job->report, diag, "its fields are %s", names.data);
}

struct context {
	struct ppe_job *job;
	const struct ppe_written_event *written;
	const struct ppe_encoding *encoding;
	struct ppe_span name; /* where the event's name stands */
};

/* In `event=name`, the value. */
static struct ppe_word name_in(const struct ppe_config_term *term)
{
	return term->kind == PPE_CONFIG_TEXT ? term->pair->value : term->name;
}

static const char *supplier_of(const struct ppe_definition *definition)
{
	return definition->source == PPE_SOURCE_SYSFS ? "sysfs" : "the vendor table";
}

static void explain_unusable(const struct context *context, struct ppe_span span, const char *what,
			     const char *problem)
{
	ppe_report(context->job->report, PPE_CODE_BAD_MACHINE_FILE, span, "'%s' cannot be used: %s",
		   what, problem);
}

static void explain_width(const struct context *context,
			  const struct ppe_lookup_error *lookup_error)
{
	const struct ppe_definition *definition = context->encoding->definition;
	const struct ppe_call *call = &context->job->call;
	int width = __builtin_popcountll(lookup_error->field->mask);
	uint64_t maximum = ppe_extract(UINT64_MAX, lookup_error->field->mask);
	const char *origin = lookup_error->term ?
				     "as written" :
				     ppe_sprintf(call->arena, "which %s gives for '%s'",
						 supplier_of(definition), definition->name);

	ppe_report(context->job->report, PPE_CODE_VALUE_TOO_WIDE,
		   lookup_error->term ? lookup_error->term->pair->value.span : context->name,
		   "%#" PRIx64 ", %s, is too wide for '%s' on %s: it has %d bit%s, so the "
		   "maximum is %#" PRIx64 " (%" PRIu64 ")",
		   lookup_error->term ? lookup_error->term->value : lookup_error->setting->value,
		   origin, lookup_error->field->name, ppe_family_name(call, context->encoding->pmu),
		   width, width == 1 ? "" : "s", maximum, maximum);
}

static void explain_parameters(const struct context *context)
{
	const struct ppe_definition *definition = context->encoding->definition;
	struct ppe_buffer missing = { .arena = context->job->call.arena };
	struct ppe_diag *diag;

	for (size_t i = 0; i < definition->settings.count; i++) {
		const struct ppe_setting *setting = &definition->settings.items[i];

		if (setting->is_parameter &&
		    !ppe_has_config_term(context->written->terms, setting->name))
			ppe_append_item(&missing, " and ",
					ppe_sprintf(missing.arena, "'%s'", setting->name));
	}
	diag = ppe_report(context->job->report, PPE_CODE_MISSING_PARAMETER, context->name,
			  "'%s' needs a value for %s", definition->name, ppe_buffer_text(&missing));
	ppe_report_help(
		context->job->report, diag,
		"its sysfs file leaves that open with '?'; add NAME=VALUE between the slashes");
}

static void explain_no_cpus(const struct context *context)
{
	const struct ppe_terms *terms = context->written->terms;
	const struct ppe_pmu *pmu = context->encoding->pmu;

	ppe_report(context->job->report, PPE_CODE_NO_CPUS, terms->cpus_span,
		   "cpu=%s leaves no CPU to count on: %s has %s",
		   ppe_clipped(context->job->call.arena, terms->cpus->text), pmu->name,
		   pmu->cpus->count ? pmu->cpus->text : "none");
}

/* A lookup error that one of the written terms is to blame for. */
static void explain_term(const struct context *context, const struct ppe_lookup_error *lookup_error)
{
	const struct ppe_config_term *term = lookup_error->term;
	struct ppe_span span = ppe_pair_span(term->pair);
	struct ppe_pmu *pmu = context->encoding->pmu;
	struct ppe_job *job = context->job;
	struct ppe_diag *diag;
	uint64_t number;

	switch (lookup_error->kind) {
	case PPE_LOOKUP_UNKNOWN_EVENT:
		explain_missing_event(job, context->written, pmu, name_in(term), span);
		break;
	case PPE_LOOKUP_UNKNOWN_TERM:
		explain_missing_term(job, context->written, pmu, term);
		break;
	case PPE_LOOKUP_TERM_CONFLICT:
		ppe_report(job->report, PPE_CODE_TERM_CONFLICT, span,
			   "'%s' and '%s' set the same bits of %s to different values",
			   ppe_job_shown(job, ppe_pair_span(lookup_error->other_term->pair)),
			   ppe_job_shown(job, span), ppe_config_word_name(lookup_error->word));
		break;
	case PPE_LOOKUP_TWO_EVENTS:
		diag = ppe_report(job->report, PPE_CODE_TWO_EVENTS, name_in(term).span,
				  "'%s' and '%s' are two events in one pair of slashes",
				  ppe_job_shown(job, context->name),
				  ppe_job_shown(job, name_in(term).span));
		ppe_report_help(job->report, diag,
				"give each its own slashes, and group them with braces");
		break;
	case PPE_LOOKUP_GENERIC_WITH_CONFIG:
		ppe_explain_generic_with_config(job, context->written, context->encoding,
						context->name, span);
		break;
	case PPE_LOOKUP_NO_VALUE:
		diag = ppe_report(job->report, PPE_CODE_MISSING_VALUE, term->name.span,
				  "'%s' needs a value: it has %d bits", lookup_error->field->name,
				  __builtin_popcountll(lookup_error->field->mask));
		ppe_report_fix(job->report, diag, term->name.span,
			       ppe_sprintf(job->call.arena, "%s=1", lookup_error->field->name),
			       "what stock perf makes of a field with no value");
		break;
	case PPE_LOOKUP_NOT_A_NUMBER:
		ppe_read_number(job, lookup_error->field->name, term->pair->value, &number);
		break;
	case PPE_LOOKUP_TOO_WIDE:
		explain_width(context, lookup_error);
		break;
	default:
		explain_unusable(context, term->name.span, lookup_error->field->name,
				 lookup_error->field->problem);
	}
}

/* A lookup error of the named event, or of the PMU as a whole. */
static void explain_definition(const struct context *context,
			       const struct ppe_lookup_error *lookup_error)
{
	const struct ppe_definition *definition = context->encoding->definition;
	const struct ppe_pmu *pmu = context->encoding->pmu;
	struct ppe_job *job = context->job;

	switch (lookup_error->kind) {
	case PPE_LOOKUP_NOT_A_CORE_PMU:
		ppe_explain_not_core(job, context->written, context->encoding, context->name);
		break;
	case PPE_LOOKUP_EVENT_NEEDS_FIELD:
		ppe_report(job->report, PPE_CODE_EVENT_NEEDS_FIELD, context->name,
			   "%s encodes '%s' with '%s', but %s", supplier_of(definition),
			   definition->name, lookup_error->setting->name,
			   missing_format(job, pmu, lookup_error->setting->name));
		break;
	case PPE_LOOKUP_NO_CPUS:
		explain_no_cpus(context);
		break;
	case PPE_LOOKUP_TOO_WIDE:
		explain_width(context, lookup_error);
		break;
	case PPE_LOOKUP_PARAMETER:
		explain_parameters(context);
		break;
	case PPE_LOOKUP_UNUSABLE_FIELD:
		explain_unusable(context, context->name, definition->name,
				 lookup_error->field->problem);
		break;
	case PPE_LOOKUP_UNUSABLE_EVENT:
		explain_unusable(context, context->name, definition->name, definition->problem);
		break;
	default:
		explain_unusable(context, context->written->node->head.span, pmu->name,
				 pmu->problem);
	}
}

void ppe_explain_lookup_error(struct ppe_job *job, const struct ppe_written_event *written,
			      const struct ppe_encoding *encoding,
			      const struct ppe_lookup_error *lookup_error)
{
	const struct ppe_config_term *naming = encoding->naming_term;
	const struct context context = { job, written, encoding,
					 naming ? name_in(naming).span : written->node->head.span };

	if (lookup_error->term)
		explain_term(&context, lookup_error);
	else
		explain_definition(&context, lookup_error);
}
