#include "resolve/explain/foreign.h"

#include "base/text.h"
#include "pmu/cores.h"
#include "resolve/explain/table.h"
#include "resolve/foreign/names.h"
#include "resolve/foreign/translate.h"

enum { MOST_MASKS_NAMED = 16 };

/* Returns false if the machine has no such event, with any unit mask. */
static bool help_with_masks(struct ppe_job *job, const char *event, const char **help)
{
	ppe_definitions masks = ppe_unit_masks_of(&job->call, event);
	struct ppe_buffer list = { .arena = job->call.arena };

	for (size_t i = 0; i < masks.count && i < MOST_MASKS_NAMED; i++)
		ppe_append_item(&list, ", ", strchr(masks.items[i]->name, '.') + 1);
	if (masks.count)
		*help = ppe_sprintf(list.arena, "the unit masks of %s are %s%s", event, list.data,
				    masks.count > MOST_MASKS_NAMED ? " and others" : "");
	return masks.count;
}

/* After a name that perf knows, a letter or two are more likely to be wrong modifiers. */
static bool is_more_than_a_slip(const struct ppe_event_node *node,
				const struct ppe_foreign_spelling *spelling, const char *dotted,
				bool head_known)
{
	return !head_known || spelling->has_word || !ppe_equal_nocase(dotted, node->head.text) ||
	       (spelling->terms.count && node->tail->parts->next);
}

bool ppe_explain_foreign(struct ppe_job *job, const struct ppe_event_node *node, bool head_known)
{
	const struct ppe_translation out = ppe_translate(job, node);
	const struct ppe_foreign_spelling *spelling = &out.spelling;
	struct ppe_word name = { ppe_dotted_name(job->call.arena, spelling), node->span };
	bool is_wanted = job->evlist->options.flags & PPE_FOREIGN, has_masks = false;
	const char *help = "perf joins a unit mask with a dot, and puts the rest "
			   "between slashes: event.umask/cmask=1,inv=1/u";
	struct ppe_diag *diag;

	if (!out.has_event && !head_known && ppe_explain_from_table(job, name, &diag))
		return true;
	if (is_wanted && !out.has_event && !job->report->quiet)
		has_masks = help_with_masks(job, spelling->event, &help);
	if (!spelling->is_distinctive && !has_masks &&
	    !(out.has_event && is_more_than_a_slip(node, spelling, name.text, head_known)))
		return false;
	if (spelling->problem)
		diag = ppe_report(job->report, PPE_CODE_FOREIGN_SYNTAX, node->span,
				  "this is how libpfm4 or Intel's tools spell an event, but %s",
				  spelling->problem);
	else
		diag = ppe_report(job->report, PPE_CODE_FOREIGN_SYNTAX, node->span,
				  "this is how libpfm4 or Intel's tools spell an event%s",
				  out.has_event ?
					  "" :
					  ppe_sprintf(job->call.arena,
						      ", and this machine has no '%s'",
						      ppe_clipped(job->call.arena, name.text)));
	if (!is_wanted || has_masks)
		ppe_report_help(job->report, diag, "%s", help);
	if (!out.has_event && !has_masks)
		ppe_help_with_table(job->evlist, diag);
	return true;
}

void ppe_help_with_foreign_name(struct ppe_job *job, struct ppe_diag *diag, const char *name)
{
	const char *help = "it has no core PMU, and so none of the events of its CPU";

	if (diag && job->evlist->options.flags & PPE_FOREIGN &&
	    (!ppe_core_pmus(&job->call)->count ||
	     help_with_masks(job, ppe_lowercase(job->call.arena, name), &help)))
		ppe_report_help(job->report, diag, "%s", help);
}
