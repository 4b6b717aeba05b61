#include "decode/restate.h"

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
static void move_diag(struct ppe_diag *diag, const struct ppe_event *event)
{
	struct ppe_span span = event ? ppe_event_span(event) : ppe_span_at(0);

	diag->public.start = span.start;
	diag->public.end = span.end;
	if (diag->fixes && !diag->public.help)
		diag->public.help = diag->fixes->fix.reason;
	diag->fixes = NULL;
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
	for (size_t i = 0; i < job->report->diags.count; i++) {
		struct ppe_diag *diag = job->report->diags.items[i];

		move_diag(diag, *ppe_map_at(arena, &event_at,
					    (struct ppe_key){ .a = diag->public.start }));
	}
	for (size_t i = 0; i < job->events.count; i++)
		if (job->events.items[i]->verdict)
			move_diag(job->events.items[i]->verdict, job->events.items[i]);
	job->text = ppe_buffer_text(&string);
	job->options.text_length = string.length;
	ppe_report_sort(job->report);
}
