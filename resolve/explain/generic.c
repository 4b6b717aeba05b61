/* Explains generic names and modifiers that are written in the wrong place. */
#include "resolve/explain/explain.h"

void ppe_explain_generic_name(struct ppe_job *job, const struct ppe_written_event *written,
			      struct ppe_pmu *pmu, struct ppe_word name, struct ppe_span term,
			      const struct ppe_definition *generic)
{
	const char *own = ppe_own_equivalent(&job->call, pmu, generic);
	struct ppe_report *report = job->report;
	struct ppe_diag *diag = ppe_report(report, PPE_CODE_GENERIC_NOT_ON_PMU, name.span,
					   "%s has no event of its own called '%s'",
					   ppe_pmu_as_written(job, written, pmu), name.text);

	ppe_report_fix(report, diag, name.span, own, "the PMU's own event, encoded as sysfs says");
	if (pmu->kind != PPE_PMU_CORE) {
		ppe_report_help(report, diag, "'%s' is a generic event, which only core PMUs count",
				name.text);
		return;
	}
	ppe_report_certain_fix(
		report, diag, term.start == name.span.start ? name.span : term,
		ppe_sprintf(job->call.arena, "hw:%s", name.text),
		"the generic event, which the kernel's driver maps to one of its choice");
	ppe_report_help(report, diag,
			"between slashes a name is looked up on that PMU alone, "
			"and never falls back to a generic event");
}

void ppe_explain_unknown_generic(struct ppe_job *job, struct ppe_word word)
{
	const char *name = word.text + strlen("hw:");
	struct ppe_span span = { word.span.start + strlen("hw:"), word.span.end };
	struct ppe_similar search = ppe_similar_to(name);
	struct ppe_diag *diag = *name ? ppe_report(job->report, PPE_CODE_UNKNOWN_GENERIC, word.span,
						   "'%s' is not a generic event",
						   ppe_clipped(job->call.arena, name)) :
					ppe_report(job->report, PPE_CODE_UNKNOWN_GENERIC, word.span,
						   "a generic event's name must follow 'hw:'");

	if (!diag)
		return;
	ppe_report_help(
		job->report, diag,
		"'hw:' takes a hardware name such as cycles, or a cache name such as LLC-loads");
	if (*name)
		ppe_report_fix(job->report, diag, word.span, name, "the PMU's own event");
	ppe_offer_generic_names(&job->call, &search);
	ppe_report_similar(job->report, diag, span, &search);
}

void ppe_explain_not_core(struct ppe_job *job, const struct ppe_written_event *written,
			  const struct ppe_encoding *encoding, struct ppe_span name)
{
	const struct ppe_pmus *cores = ppe_core_pmus(&job->call);
	struct ppe_diag *diag = ppe_report(job->report, PPE_CODE_NOT_A_CORE_PMU, name,
					   "generic events are for core PMUs, and %s is not one",
					   ppe_pmu_as_written(job, written, encoding->pmu));

	ppe_report_fix(job->report, diag, name,
		       ppe_own_equivalent(&job->call, encoding->pmu, encoding->definition),
		       "the PMU's own event");
	for (size_t i = 0; i < cores->count; i++)
		ppe_report_fix(job->report, diag, written->node->head.span, cores->items[i]->name,
			       NULL);
}

void ppe_explain_generic_with_config(struct ppe_job *job, const struct ppe_written_event *written,
				     const struct ppe_encoding *encoding, struct ppe_span name,
				     struct ppe_span term)
{
	const struct ppe_event_node *node = written->node;
	const char *own = ppe_own_equivalent(&job->call, encoding->pmu, encoding->definition);
	struct ppe_arena *arena = job->call.arena;
	struct ppe_diag *diag = ppe_report(
		job->report, PPE_CODE_GENERIC_WITH_CONFIG, term,
		"'%s' sets config bits, but the kernel chooses those of the generic event '%s'",
		ppe_clipped(arena, ppe_job_text(job, term)), ppe_job_text(job, name));

	/* Before the slashes, the name moves inside them and the PMUs take its place. */
	if (own && name.start == node->head.span.start) {
		bool hybrid = ppe_core_pmus(&job->call)->count > 1;

		name.end = node->tail->slashes.start + 1;
		own = hybrid && !ppe_generic_named(arena, own) ?
			      ppe_sprintf(arena, "%s/", own) :
			      ppe_sprintf(arena, "%s/%s,", encoding->pmu->name, own);
	}
	ppe_report_fix(job->report, diag, name, own, "the PMU's own event, which terms may change");
}

void ppe_explain_misplaced_modifiers(struct ppe_job *job, const struct ppe_event_node *node,
				     const struct ppe_pair *parts)
{
	struct ppe_span span = { parts->name.span.start - 1, node->span.end };
	struct ppe_buffer fixed = { .arena = job->call.arena };
	bool has_slashes = ppe_node_has_slashes(node);
	struct ppe_diag *diag =
		ppe_report(job->report, PPE_CODE_BAD_MODIFIER, span, "%s",
			   has_slashes ? "modifiers go after the closing slash" :
					 "modifiers are one run of letters after one colon");

	ppe_append(&fixed, has_slashes ? ppe_job_text(job, node->tail->slashes) : ":");
	for (; parts; parts = parts->next) {
		if (parts->value.text)
			return;
		ppe_append(&fixed, parts->name.text);
	}
	if (node->tail->modifiers.text)
		ppe_append(&fixed, node->tail->modifiers.text);
	ppe_report_fix(job->report, diag, span, fixed.data, NULL);
}
