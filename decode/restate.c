#include "decode/restate.h"

#include "base/buffer.h"
#include "print/canonical.h"

static void append_event(struct ppe_job *job, struct ppe_event *event, struct ppe_buffer *string)
{
	struct ppe_written_event *written = PPE_NEW(string->arena, struct ppe_written_event);
	struct ppe_event_node *node = PPE_NEW(string->arena, struct ppe_event_node);
	const char *canonical = ppe_canonical_event(&job->call, event);

	ppe_append_item(string, ",", canonical);
	*node = *event->written->node;
	node->span = (struct ppe_span){ string->length - strlen(canonical), string->length };
	*written = *event->written;
	written->node = node;
	event->written = written;
}

/* A fix edits the log, so only its reason can stay. */
static void move_finding(struct ppe_finding *finding, const struct ppe_event *event)
{
	struct ppe_span span = event ? ppe_event_span(event) : ppe_span_at(0);

	finding->public.start = span.start;
	finding->public.end = span.end;
	if (finding->fixes && !finding->public.help)
		finding->public.help = finding->fixes->fix.reason;
	finding->fixes = NULL;
}

void ppe_restate_as_string(struct ppe_job *job)
{
	struct ppe_arena *arena = job->call.arena;
	struct ppe_buffer string = { .arena = arena };
	struct ppe_map event_at = { 0 };

	for (size_t i = 0; i < job->events.count; i++) {
		struct ppe_event *event = job->events.items[i];

		*ppe_map_at(arena, &event_at,
			    (struct ppe_key){ .a = ppe_event_span(event).start }) = event;
		append_event(job, event, &string);
	}
	for (size_t i = 0; i < job->report->findings.count; i++) {
		struct ppe_finding *finding = job->report->findings.items[i];

		move_finding(finding, *ppe_map_at(arena, &event_at,
						  (struct ppe_key){ .a = finding->public.start }));
	}
	for (size_t i = 0; i < job->events.count; i++)
		if (job->events.items[i]->verdict)
			move_finding(job->events.items[i]->verdict, job->events.items[i]);
	job->text = ppe_buffer_text(&string);
	job->options.text_length = string.length;
	ppe_report_sort(job->report);
}
