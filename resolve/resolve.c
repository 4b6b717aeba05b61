#include "resolve/resolve.h"

#include "parse/parse.h"
#include "resolve/catch-all.h"
#include "resolve/node.h"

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
		if (!node->broken && !ppe_resolve_on_catch_all(job, node))
			ppe_resolve_node(job, node);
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
