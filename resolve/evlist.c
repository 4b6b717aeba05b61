/* The events that one call of the library makes, on their way through the stages. */
#include "resolve/event.h"

const char *ppe_event_text(const struct ppe_evlist *evlist, const struct ppe_event *event)
{
	return ppe_span_text(evlist->call.arena, event->written->source,
			     event->written->node->span);
}

const char *ppe_event_shown(const struct ppe_evlist *evlist, const struct ppe_event *event)
{
	const struct ppe_written_event *written = event->written;

	if (written->given || event->flags & PPE_EVENT_ADDED)
		return ppe_clipped(evlist->call.arena, written->name);
	return ppe_span_shown(evlist->call.arena, written->source, written->node->span);
}

bool ppe_gives_events(const struct ppe_evlist *evlist)
{
	return !evlist->report->stopped &&
	       (!evlist->report->errors || evlist->options.flags & PPE_KEEP_GOING);
}

void ppe_offer_event(struct ppe_evlist *evlist, struct ppe_diag *diag,
		     const struct ppe_event *event, const char *name, const char *reason)
{
	const struct ppe_event_node *node = event->written->node;
	const struct ppe_terms *terms = event->written->terms;
	struct ppe_buffer kept = { .arena = evlist->call.arena };
	const struct ppe_span whole = { node->head.span.start, node->tail->slashes.end };

	if (node->is_translated)
		return;
	if (!ppe_node_has_slashes(node)) {
		ppe_report_fix(evlist->report, diag, node->head.span, name, reason);
		return;
	}
	for (size_t i = 0; i < terms->built_in.count; i++)
		ppe_append_item(&kept, ",",
				ppe_span_text(kept.arena, event->written->source,
					      terms->built_in.items[i].span));
	ppe_report_fix(evlist->report, diag, whole,
		       ppe_pmu_matches(&evlist->call, event->pmu, node->head.text) ?
			       ppe_sprintf(kept.arena, "%s/%s%s%s/", node->head.text, name,
					   kept.length ? "," : "", ppe_buffer_text(&kept)) :
			       ppe_sprintf(kept.arena, "%s/%s/", name, ppe_buffer_text(&kept)),
		       reason);
}

struct ppe_word ppe_generic_word(const struct ppe_event *event)
{
	const struct ppe_terms *terms = event->written->terms;

	for (size_t i = 0; i < terms->config.count; i++)
		if (terms->config.items[i].kind == PPE_CONFIG_GENERIC)
			return terms->config.items[i].name;
	return event->written->node->head;
}

void ppe_offer_on_pmu(struct ppe_evlist *evlist, struct ppe_diag *diag,
		      const struct ppe_event_node *node, const struct ppe_pmu *pmu,
		      const char *reason)
{
	struct ppe_span span = node->head.span;

	if (node->is_translated)
		return;
	if (node->tail->terms)
		span.end = node->tail->slashes.start + 1;
	else if (ppe_node_has_slashes(node))
		span.end = node->tail->slashes.end;
	else if (node->tail->parts)
		span.end++;
	ppe_report_fix(evlist->report, diag, span,
		       ppe_sprintf(evlist->call.arena, "%s/%s%s", pmu->name, node->head.text,
				   node->tail->terms ? "," : "/"),
		       reason);
}

const char *ppe_event_message(const struct ppe_evlist *evlist, const struct ppe_event *event,
			      const char *message)
{
	const char *name = event->written->is_of_metric ? ppe_event_shown(evlist, event) : NULL;

	return name && !strstr(message, name) ?
		       ppe_sprintf(evlist->call.arena, "for '%s': %s", name, message) :
		       message;
}

struct ppe_diag *ppe_report_event(struct ppe_evlist *evlist, enum ppe_code code,
				  const struct ppe_event *event, const char *format, ...)
{
	struct ppe_diag *diag = ppe_report_subject(evlist->report, code, ppe_event_span(event),
						   ppe_event_subject(event));
	va_list arguments;

	if (!diag)
		return NULL;
	va_start(arguments, format);
	diag->public.message =
		ppe_escaped(evlist->call.arena,
			    ppe_event_message(evlist, event,
					      ppe_vsprintf(evlist->call.arena, format, arguments)));
	va_end(arguments);
	return diag;
}
