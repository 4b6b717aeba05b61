#include "resolve/foreign/resolve.h"

#include "base/text.h"
#include "parse/parse.h"
#include "pmu/match.h"
#include "resolve/bare-name.h"
#include "resolve/foreign/translate.h"
#include "resolve/node.h"

/* perf takes the name of a cache alone for its loads. To libpfm4 these two are Intel's events. */
static bool is_namesake(const struct ppe_event_node *node)
{
	return ppe_equal_nocase(node->head.text, "l1d") ||
	       ppe_equal_nocase(node->head.text, "itlb");
}

static bool is_written_for_perf(struct ppe_job *job, const struct ppe_event_node *node)
{
	struct ppe_pmus pmus = { 0 };

	if (node->is_breakpoint)
		return true;
	if (node->tail->parts && !ppe_parts_may_be_modifiers(node))
		return false;
	if (ppe_node_has_slashes(node))
		ppe_match_pmus(&job->call, node->head.text, &pmus);
	return pmus.count || (ppe_is_known_name(&job->call, node->head.text) && !is_namesake(node));
}

/* Ranges in the translation mean nothing in the job's text, so all become that of the event. */
static void move_to_original(struct ppe_job *job, const struct ppe_event *event,
			     struct ppe_span original)
{
	struct ppe_written_event *written = (struct ppe_written_event *)event->written;

	for (size_t i = 0; i < written->terms->built_in.count; i++)
		written->terms->built_in.items[i].span = original;
	if (!ppe_find_term(written->terms, PPE_TERM_NAME))
		written->name = ppe_job_text(job, original);
	written->source = job->text;
	written->span = original;
}

static void resolve_translation(struct ppe_job *job, const struct ppe_event_node *original,
				const char *text)
{
	struct ppe_report report = { .arena = job->call.arena, .quiet = job->report->quiet };
	struct ppe_string string = ppe_whole_string(text);
	struct ppe_event_node *node = ppe_parse(&report, &string, 0);
	struct ppe_job translated = *job;
	size_t first = job->evlist->events.count;

	translated.report = &report;
	translated.text = text;

	if (node && !report.errors) {
		node->group = original->group;
		job->evlist->report = &report;
		ppe_resolve_node(&translated, node);
		job->evlist->report = job->report;
		node->span = original->span;
		node->is_translated = true;
	}

	for (size_t i = first; i < job->evlist->events.count; i++)
		move_to_original(job, job->evlist->events.items[i], original->span);
	for (size_t i = 0; i < report.diags.count; i++) {
		const struct ppe_diag *found = report.diags.items[i];
		struct ppe_diag *diag = ppe_report_again(job->report, found, original->span);

		if (diag && !found->public.help)
			ppe_report_help(job->report, diag, "it is read as %s",
					ppe_clipped(job->call.arena, text));
	}
	job->report->stopped |= report.stopped;
}

static void note_difference(struct ppe_job *job, const struct ppe_event_node *node,
			    const struct ppe_translation *translation)
{
	if (translation->in_libpfm)
		ppe_report(job->report, PPE_CODE_LIBPFM_DIFFERS, node->span,
			   "'%s' has its vendor's encoding, where libpfm4 4.13 gives %s",
			   ppe_job_shown(job, node->span), translation->in_libpfm);
}

bool ppe_resolve_foreign(struct ppe_job *job, const struct ppe_event_node *node)
{
	struct ppe_translation translation;

	if (is_written_for_perf(job, node))
		return false;
	translation = ppe_translate(job, node);
	if (!translation.text || ppe_equal_nocase(translation.text, ppe_job_text(job, node->span)))
		return false;
	resolve_translation(job, node, translation.text);
	note_difference(job, node, &translation);
	if (job->evlist->notes_translations || (is_namesake(node) && !node->tail->parts))
		ppe_report_certain_fix(job->report,
				       ppe_report(job->report, PPE_CODE_TRANSLATED, node->span,
						  "'%s' is read as libpfm4 would read it",
						  ppe_job_shown(job, node->span)),
				       node->span, translation.text, NULL);
	return true;
}

void ppe_offer_translation(struct ppe_job *job, const struct ppe_event_node *node, size_t first)
{
	struct ppe_diag *diag;
	struct ppe_fix_link *others;
	const char *text;

	if (job->report->quiet || first >= job->report->diags.count ||
	    is_written_for_perf(job, node))
		return;
	diag = job->report->diags.items[first];
	if (diag->code != PPE_CODE_FOREIGN_SYNTAX && ppe_is_known_name(&job->call, node->head.text))
		return;
	text = ppe_translate(job, node).text;
	if (!text || ppe_equal_nocase(text, ppe_job_text(job, node->span)))
		return;
	others = diag->fixes;
	diag->fixes = NULL;
	ppe_report_certain_fix(job->report, diag, node->span, text,
			       diag->code == PPE_CODE_FOREIGN_SYNTAX ?
				       NULL :
				       "what libpfm4 or Intel's tools mean by it");
	for (; others; others = others->next)
		ppe_report_fix(job->report, diag,
			       (struct ppe_span){ others->fix.start, others->fix.end },
			       others->fix.text, others->fix.reason);
	if (!diag->need)
		diag->need = PPE_NEEDS_FOREIGN;
}
