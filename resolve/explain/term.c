#include "pmu/cores.h"
#include "pmu/format.h"
#include "pmu/instance.h"
#include "pmu/match.h"
#include "pmu/names.h"
#include "pmu/suggest.h"
#include "pmu/sysfs-events.h"
#include "resolve/explain/explain.h"
#include "resolve/resolve.h"
#include "resolve/terms.h"

#include <errno.h>

enum { MOST_PMUS_NAMED = 4 };

/* The PMU as the user named it: a pattern stands for more than the one being explained. */
static const char *pmu_shown(struct ppe_job *job, const struct ppe_written_event *written,
			     const struct ppe_pmu *pmu)
{
	const char *head = written->node->head.text;

	if (ppe_is_glob(head) || ppe_is_instance_of(pmu->name, head))
		return ppe_clipped(job->call.arena, head);
	return ppe_family_name(&job->call, pmu);
}

static const char *own_equivalent(struct ppe_job *job, struct ppe_pmu *pmu,
				  const struct ppe_definition *generic)
{
	const char *name;

	for (size_t i = 0; (name = ppe_generic_equivalent(generic, i)); i++)
		if (ppe_sysfs_event(&job->call, pmu, name))
			return name;
	return NULL;
}

static void explain_generic_name(struct ppe_job *job, const struct ppe_written_event *written,
				 struct ppe_pmu *pmu, struct ppe_word name, struct ppe_span term,
				 const struct ppe_definition *generic)
{
	const char *own = own_equivalent(job, pmu, generic);
	struct ppe_report *report = job->report;
	struct ppe_finding *finding = ppe_report(report, PPE_CODE_GENERIC_NOT_ON_PMU, name.span,
						 "%s has no event of its own called '%s'",
						 pmu_shown(job, written, pmu), name.text);

	ppe_report_fix(report, finding, name.span, own,
		       "the PMU's own event, encoded as sysfs says");
	if (pmu->kind != PPE_PMU_CORE) {
		ppe_report_help(report, finding,
				"'%s' is a generic event, which only core PMUs count", name.text);
		return;
	}
	ppe_report_certain_fix(
		report, finding, term.start == name.span.start ? name.span : term,
		ppe_sprintf(job->call.arena, "hw:%s", name.text),
		"the generic event, which the kernel's driver maps to one of its choice");
	ppe_report_help(report, finding,
			"between slashes a name is looked up on that PMU alone, "
			"and never falls back to a generic event");
}

static bool explain_other_pmu(struct ppe_job *job, const struct ppe_written_event *written,
			      const struct ppe_pmu *pmu, struct ppe_word name)
{
	struct ppe_buffer list = { .arena = job->call.arena };
	const char *families[MOST_PMUS_NAMED];
	struct ppe_matches owners = { 0 };
	struct ppe_finding *finding;
	size_t count = 0;

	ppe_find_bare_name(job, name.text, &owners);
	for (size_t i = 0; i < owners.count && count < MOST_PMUS_NAMED; i++) {
		const char *family = ppe_family_name(&job->call, owners.items[i].pmu);

		if (count && ppe_equal(families[count - 1], family))
			continue;
		families[count++] = family;
		ppe_append_item(&list, " and ", family);
	}
	if (!count)
		return false;
	finding = ppe_report(job->report, PPE_CODE_EVENT_ON_OTHER_PMU, name.span,
			     "'%s' is an event of %s, not of %s",
			     ppe_clipped(job->call.arena, name.text), list.data,
			     pmu_shown(job, written, pmu));
	for (size_t i = 0; i < count; i++)
		ppe_report_fix(job->report, finding, written->node->head.span, families[i], NULL);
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
	struct ppe_finding *finding;

	if (generic && (pmu->kind == PPE_PMU_CORE || ppe_pmu_exists(pmu))) {
		explain_generic_name(job, written, pmu, name, term, generic);
		return;
	}
	if (pmu == job->call.machine->absent_core) {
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
	if (!ppe_explain_from_table(job, name, &finding)) {
		finding = ppe_report(
			job->report, PPE_CODE_UNKNOWN_EVENT, name.span,
			"%s has no event or term called '%s'%s", pmu_shown(job, written, pmu),
			ppe_clipped(arena, name.text),
			pmu->origin == PPE_FROM_SYSFS && !pmu->event_count ?
				ppe_sprintf(arena, " (%s/events/ is missing)", pmu->name) :
				"");
		ppe_help_with_table(job, finding);
	}
	if (!finding)
		return;
	ppe_offer_pmu_names(&job->call, pmu, &search);
	offer_terms(job, pmu, &search);
	ppe_report_similar(job->report, finding, name.span, &search);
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
	struct ppe_finding *finding;

	if (pmu == job->call.machine->absent_core &&
	    ppe_equal(written->node->head.text, pmu->name)) {
		ppe_explain_no_core(job, written->node->head.span, written->node->head.text);
		return;
	}
	if (pmu->origin == PPE_FROM_SYSFS && !ppe_pmu_format_count(&job->call, pmu))
		finding = ppe_report(job->report, PPE_CODE_UNKNOWN_TERM, term->name.span,
				     "%s has no term '%s': %s", pmu_shown(job, written, pmu), shown,
				     ppe_missing_format(job, pmu, term->name.text));
	else
		finding = ppe_report(job->report, PPE_CODE_UNKNOWN_TERM, term->name.span,
				     "%s has no term '%s'", pmu_shown(job, written, pmu), shown);
	if (!finding)
		return;
	offer_terms(job, pmu, &search);
	ppe_report_similar(job->report, finding, term->name.span, &search);
	if (term->pair->value.text && ppe_find_on_pmu(&job->call, pmu, term->name.text))
		ppe_report_fix(job->report, finding, ppe_pair_span(term->pair), term->name.text,
			       "an event takes no value");
	for (size_t i = 0; i < pmu->format_count; i++)
		ppe_append_item(&names, ", ", pmu->formats[i].field.name);
	if (names.data)
		ppe_report_help(job->report, finding, "its fields are %s", names.data);
}

void ppe_explain_unknown_generic(struct ppe_job *job, struct ppe_word word)
{
	const char *name = word.text + strlen("hw:");
	struct ppe_span span = { word.span.start + strlen("hw:"), word.span.end };
	struct ppe_similar search = ppe_similar_to(name);
	struct ppe_finding *finding =
		*name ? ppe_report(job->report, PPE_CODE_UNKNOWN_GENERIC, word.span,
				   "'%s' is not a generic event",
				   ppe_clipped(job->call.arena, name)) :
			ppe_report(job->report, PPE_CODE_UNKNOWN_GENERIC, word.span,
				   "a generic event's name must follow 'hw:'");

	if (!finding)
		return;
	ppe_report_help(
		job->report, finding,
		"'hw:' takes a hardware name such as cycles, or a cache name such as LLC-loads");
	if (*name)
		ppe_report_fix(job->report, finding, word.span, name, "the PMU's own event");
	ppe_offer_generic_names(&job->call, &search);
	ppe_report_similar(job->report, finding, span, &search);
}

void ppe_explain_not_core(struct ppe_job *job, const struct ppe_event *event, struct ppe_span name)
{
	const struct ppe_pmus *cores = ppe_core_pmus(&job->call);
	struct ppe_finding *finding =
		ppe_report(job->report, PPE_CODE_NOT_A_CORE_PMU, name,
			   "generic events are for core PMUs, and %s is not one",
			   pmu_shown(job, event->written, event->pmu));

	ppe_report_fix(job->report, finding, name,
		       own_equivalent(job, event->pmu, event->definition), "the PMU's own event");
	for (size_t i = 0; i < cores->count; i++)
		ppe_report_fix(job->report, finding, event->written->node->head.span,
			       cores->items[i]->name, NULL);
}

void ppe_explain_generic_with_config(struct ppe_job *job, const struct ppe_event *event,
				     struct ppe_span name, struct ppe_span term)
{
	const struct ppe_event_node *node = event->written->node;
	const char *own = own_equivalent(job, event->pmu, event->definition);
	struct ppe_arena *arena = job->call.arena;
	struct ppe_finding *finding = ppe_report(
		job->report, PPE_CODE_GENERIC_WITH_CONFIG, term,
		"'%s' sets config bits, but the kernel chooses those of the generic event '%s'",
		ppe_clipped(arena, ppe_job_text(job, term)), ppe_job_text(job, name));

	/* Before the slashes, the name moves inside them and the PMUs take its place. */
	if (own && name.start == node->head.span.start) {
		bool hybrid = ppe_core_pmus(&job->call)->count > 1;

		name.end = node->tail->slashes.start + 1;
		own = hybrid && !ppe_generic_named(arena, own) ?
			      ppe_sprintf(arena, "%s/", own) :
			      ppe_sprintf(arena, "%s/%s,", event->pmu->name, own);
	}
	ppe_report_fix(job->report, finding, name, own,
		       "the PMU's own event, which terms may change");
}
