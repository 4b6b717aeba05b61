#include "resolve/explain/term.h"

#include "base/text.h"
#include "pmu/catalog.h"
#include "pmu/cores.h"
#include "pmu/format.h"
#include "pmu/match.h"
#include "pmu/names.h"
#include "pmu/suggest.h"
#include "resolve/bare-name.h"
#include "resolve/built-in-terms.h"
#include "resolve/explain/absent.h"
#include "resolve/explain/generic.h"
#include "resolve/explain/table.h"

#include <errno.h>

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

void ppe_explain_missing_event(struct ppe_job *job, const struct ppe_written_event *written,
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
	ppe_report_similar(job->report, diag, name.span, &search);
}

const char *ppe_missing_format(struct ppe_job *job, const struct ppe_pmu *pmu, const char *name)
{
	struct ppe_arena *arena = job->call.arena;
	bool unreadable = pmu->formats_error && pmu->formats_error != ENOENT;

	return ppe_file_problem(
		arena, PPE_AREA_PMUS,
		ppe_path(arena, pmu->name, "format", unreadable ? NULL : ppe_clipped(arena, name)),
		unreadable ? pmu->formats_error : ENOENT);
}

void ppe_explain_missing_term(struct ppe_job *job, const struct ppe_written_event *written,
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
				  shown, ppe_missing_format(job, pmu, term->name.text));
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
