#include "resolve/tracepoint.h"

#include "base/text.h"
#include "pmu/tracefs.h"
#include "resolve/explain/tracepoint.h"
#include "resolve/fan-out.h"
#include "resolve/tail.h"

static const struct ppe_definition *assumed(struct ppe_arena *arena,
					    const struct ppe_event_node *node)
{
	struct ppe_definition *definition = PPE_NEW(arena, struct ppe_definition);

	definition->name =
		ppe_sprintf(arena, "%s:%s", node->head.text, node->tail->parts->name.text);
	definition->source = PPE_SOURCE_TRACEPOINT;
	definition->config = UINT64_MAX;
	return definition;
}

bool ppe_resolve_tracepoint(struct ppe_job *job, struct ppe_written_event *written)
{
	const struct ppe_event_node *node = written->node;
	const struct ppe_pair *second = node->tail->parts;
	/* Globs can multiply, so their matches are not kept once they have become events. */
	ppe_definitions *found = &job->tracepoints;

	if (second->value.text || !*second->name.text)
		return false;
	found->count = 0;
	if (job->evlist->options.flags & PPE_ASSUME_TRACEPOINTS && !ppe_is_glob(node->head.text) &&
	    !ppe_is_glob(second->name.text))
		PPE_PUSH(job->call.arena, found, assumed(job->call.arena, node));
	else
		ppe_find_tracepoints(&job->call, node->head.text, second->name.text, found);
	if (!found->count)
		return false;
	if (!ppe_read_tail(job, written, second->next, NULL, true))
		return true;
	for (size_t i = 0; i < found->count && !job->report->stopped; i++) {
		struct ppe_match match = { job->call.machine->tracepoint, found->items[i] };

		if (match.definition->problem) {
			ppe_explain_unreadable_tracefs(job, node->span, match.definition->problem);
			break;
		}
		ppe_resolve_on(job, written, match, 0);
	}
	return true;
}
