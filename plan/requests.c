#include "plan/requests.h"

#include "base/limits.h"
#include "group/group.h"
#include "group/rewrite.h"
#include "resolve/resolve.h"

struct ppe_plan *ppe_start_plan(struct ppe_evlist *evlist, const struct ppe_string *string)
{
	struct ppe_plan *plan = PPE_NEW(evlist->call.arena, struct ppe_plan);

	*plan = (struct ppe_plan){ .evlist = evlist, .text.arena = evlist->call.arena };
	ppe_append_bytes(&plan->text, string->text, string->span.end);
	/* Copies of a software event would need names of their own, and adding up again. */
	evlist->options.flags |= PPE_NO_SOFTWARE_COPIES;
	return plan;
}

struct ppe_span ppe_add_line(struct ppe_plan *plan, const char *line)
{
	struct ppe_buffer *text = &plan->text;
	size_t length = strnlen(line, PPE_MAX_TEXT_BYTES);

	if (text->length + length >= PPE_MAX_TEXT_BYTES) {
		ppe_report_limit(plan->evlist->report, ppe_span_at(0), "bytes of event text",
				 PPE_MAX_TEXT_BYTES);
		return ppe_span_at(0);
	}
	ppe_append_item(text, "\n", line);
	return (struct ppe_span){ text->length - length, text->length };
}

struct ppe_request *ppe_add_request(struct ppe_plan *plan, enum ppe_request_kind kind,
				    struct ppe_span span)
{
	struct ppe_request *request = PPE_NEW(plan->evlist->call.arena, struct ppe_request);

	request->kind = kind;
	request->span = span;
	PPE_PUSH(plan->evlist->call.arena, &plan->requests, request);
	return request;
}

/* The rewriter has made a group on each uncore instance, and they are one wish again. */
static bool continues(const struct ppe_request *request, const struct ppe_event *leader)
{
	return request && request->span.start == ppe_group_span(leader).start &&
	       leader->pmu->kind == PPE_PMU_UNCORE &&
	       request->events.items[0]->pmu->kind == PPE_PMU_UNCORE;
}

void ppe_request_groups(struct ppe_plan *plan, enum ppe_request_kind kind)
{
	const struct ppe_events events = plan->evlist->events;
	struct ppe_request *request = NULL;

	plan->evlist->events = (struct ppe_events){ 0 };
	for (struct ppe_group group = { 0 }; ppe_next_group(&events, &group);) {
		if (!continues(request, group.events[0]))
			request = ppe_add_request(plan, kind, ppe_group_span(group.events[0]));
		for (size_t i = 0; i < group.count; i++)
			PPE_PUSH(plan->evlist->call.arena, &request->events, group.events[i]);
	}
}
