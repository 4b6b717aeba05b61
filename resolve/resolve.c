#include "resolve/resolve.h"

#include "parse/parse.h"
#include "resolve/catch-all.h"
#include "resolve/foreign/resolve.h"
#include "resolve/foreign/translate.h"
#include "resolve/node.h"

static void resolve_event(struct ppe_job *job, const struct ppe_event_node *node, bool bad_group)
{
	size_t errors = job->report->errors, diags = job->report->diags.count;

	/* A translation would report its group's mistake again. */
	if (job->options.flags & PPE_FOREIGN &&
	    (bad_group ? ppe_translate(job, node).text != NULL : ppe_resolve_foreign(job, node)))
		return;
	if (!ppe_resolve_on_catch_all(job, node))
		ppe_resolve_node(job, node);
	if (job->report->errors != errors)
		ppe_offer_translation(job, node, diags);
}

struct ppe_event_node *ppe_resolve_span(struct ppe_job *job, struct ppe_span span)
{
	struct ppe_event_node *tree =
		ppe_parse_span(job->report, job->text, span, job->options.flags);

	for (const struct ppe_event_node *node = tree; node; node = node->next)
		job->unresolved++;
	for (const struct ppe_event_node *node = tree; node && !job->report->stopped;
	     node = node->next) {
		const struct ppe_group_node *group = node->group;
		struct ppe_modifiers modifiers = { 0 };
		size_t count = job->events.count;
		bool bad_group =
			group && group->modifiers.text &&
			!ppe_parse_modifiers(job->report, group->modifiers, true, &modifiers);

		job->unresolved--;
		if (!node->broken)
			resolve_event(job, node, bad_group);
		/* Without its group's modifiers an event would count something else. */
		if (bad_group)
			job->events.count = count;
	}
	/* An event that the filter leaves out has said so already. */
	if (job->options.pmu_filter && !job->report->errors)
		ppe_check_filter(job);
	return tree;
}

void ppe_resolve_text(struct ppe_job *job)
{
	job->tree = ppe_resolve_span(job, (struct ppe_span){ 0, job->options.text_length });
}
