#include "resolve/resolve.h"

#include "resolve/catch-all.h"
#include "resolve/foreign/resolve.h"
#include "resolve/foreign/translate.h"
#include "resolve/node.h"

static void resolve_event(struct ppe_job *job, const struct ppe_event_node *node, bool bad_group)
{
	size_t errors = job->report->errors, diags = job->report->diags.count;

	/* A translation would report its group's mistake again. */
	if (job->evlist->options.flags & PPE_FOREIGN &&
	    (bad_group ? ppe_translate(job, node).text != NULL : ppe_resolve_foreign(job, node)))
		return;
	if (!ppe_resolve_on_catch_all(job, node))
		ppe_resolve_node(job, node);
	if (job->report->errors != errors)
		ppe_offer_translation(job, node, diags);
}

void ppe_resolve_events(struct ppe_evlist *evlist, const struct ppe_string *string)
{
	struct ppe_job job = ppe_start_job(evlist, string->text);

	for (const struct ppe_event_node *node = string->tree; node; node = node->next)
		job.unresolved++;
	for (const struct ppe_event_node *node = string->tree; node && !evlist->report->stopped;
	     node = node->next) {
		const struct ppe_group_node *group = node->group;
		struct ppe_modifiers modifiers = { 0 };
		size_t count = evlist->events.count;
		bool bad_group =
			group && group->modifiers.text &&
			!ppe_parse_modifiers(evlist->report, group->modifiers, true, &modifiers);

		job.unresolved--;
		if (!node->broken)
			resolve_event(&job, node, bad_group);
		/* Without its group's modifiers an event would count something else. */
		if (bad_group)
			evlist->events.count = count;
	}
	/* An event that the filter leaves out has said so already. */
	if (evlist->options.pmu_filter && !evlist->report->errors)
		ppe_check_filter(evlist);
}

struct ppe_string ppe_resolve_text(struct ppe_evlist *evlist, const char *text)
{
	struct ppe_string string = ppe_whole_string(text);

	ppe_parse(evlist->report, &string, evlist->options.flags);
	ppe_resolve_events(evlist, &string);
	return string;
}
