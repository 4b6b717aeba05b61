#include "group/plan/wishes.h"

#include "base/limits.h"
#include "group/group.h"
#include "group/rewrite.h"
#include "resolve/resolve.h"

struct ppe_plan *ppe_start_plan(struct ppe_job *job, bool as_perf)
{
	struct ppe_plan *plan = PPE_NEW(job->call.arena, struct ppe_plan);

	*plan = (struct ppe_plan){ .job = job, .as_perf = as_perf, .text.arena = job->call.arena };
	job->strings = &plan->strings;
	/* Copies of a software event would need names of their own, and adding up again. */
	job->options.flags |= PPE_NO_SOFTWARE_COPIES;
	return plan;
}

struct ppe_span ppe_add_line(struct ppe_plan *plan, const char *line)
{
	struct ppe_job *job = plan->job;
	struct ppe_buffer *text = &plan->text;
	size_t length = strnlen(line, PPE_MAX_TEXT_BYTES);

	if (job->options.text_length + length >= PPE_MAX_TEXT_BYTES) {
		ppe_report_limit(job->report, ppe_span_at(0), "bytes of event text",
				 PPE_MAX_TEXT_BYTES);
		return ppe_span_at(0);
	}
	if (!text->length)
		ppe_append_bytes(text, job->text, job->options.text_length);
	ppe_append(text, text->length ? "\n" : "");
	ppe_append(text, line);
	job->text = ppe_buffer_text(text);
	job->options.text_length = text->length;
	return (struct ppe_span){ text->length - length, text->length };
}

struct ppe_request *ppe_add_request(struct ppe_plan *plan, enum ppe_request_kind kind,
				    struct ppe_span span)
{
	struct ppe_request *request = PPE_NEW(plan->job->call.arena, struct ppe_request);

	request->kind = kind;
	request->span = span;
	PPE_PUSH(plan->job->call.arena, &plan->requests, request);
	return request;
}

struct ppe_events ppe_take_rewritten_events(struct ppe_job *job)
{
	struct ppe_events events;

	ppe_rewrite_groups(job);
	events = job->events;
	job->events = (struct ppe_events){ 0 };
	return events;
}

/* The rewriter has made a group on each uncore instance, and they are one wish again. */
static bool continues(const struct ppe_request *request, const struct ppe_event *leader)
{
	return request && request->span.start == ppe_group_span(leader).start &&
	       leader->pmu->kind == PPE_PMU_UNCORE &&
	       request->events.items[0]->pmu->kind == PPE_PMU_UNCORE;
}

void ppe_request_for_string(struct ppe_plan *plan, enum ppe_request_kind kind, struct ppe_span span)
{
	struct ppe_job *job = plan->job;
	struct ppe_event_node *tree = ppe_resolve_span(job, span);
	const struct ppe_events events = ppe_take_rewritten_events(job);
	struct ppe_request *request = NULL;

	PPE_PUSH(job->call.arena, &plan->strings, span);
	if (!span.start)
		job->tree = tree;
	for (struct ppe_group group = { 0 }; ppe_next_group(&events, &group);) {
		if (!continues(request, group.events[0]))
			request = ppe_add_request(plan, kind, ppe_group_span(group.events[0]));
		for (size_t i = 0; i < group.count; i++)
			PPE_PUSH(plan->job->call.arena, &request->events, group.events[i]);
	}
}
