#include "resolve/job.h"

#include "base/limits.h"
#include "base/text.h"
#include "pmu/instance.h"
#include "pmu/match.h"

const char *ppe_job_text(const struct ppe_job *job, struct ppe_span span)
{
	/* A plan's text may yet grow. */
	if (!job->text[span.end] && !job->strings)
		return job->text + span.start;
	return ppe_strndup(job->call.arena, job->text + span.start, span.end - span.start);
}

const char *ppe_job_shown(const struct ppe_job *job, struct ppe_span span)
{
	enum { MORE_THAN_SHOWN = 128 };

	if (span.end - span.start > MORE_THAN_SHOWN)
		span.end = span.start + MORE_THAN_SHOWN;
	return ppe_clipped(job->call.arena, ppe_job_text(job, span));
}

const char *ppe_event_shown(const struct ppe_job *job, const struct ppe_event *event)
{
	if (event->written->given)
		return ppe_clipped(job->call.arena, event->written->name);
	return event->flags & PPE_EVENT_ADDED ? event->written->name :
						ppe_job_shown(job, ppe_event_span(event));
}

/* The instances of an uncore PMU follow one another, and can share theirs. */
static const uint64_t *keep_written_bits(struct ppe_job *job, const struct ppe_config *config)
{
	const struct ppe_event *previous =
		job->events.count ? job->events.items[job->events.count - 1] : NULL;
	const size_t size = sizeof(config->written_bits);

	if (previous && !memcmp(config->written_bits, previous->written_bits, size))
		return previous->written_bits;
	return memcpy(ppe_alloc(job->call.arena, size), config->written_bits, size);
}

struct ppe_event *ppe_job_add_event(struct ppe_job *job, const struct ppe_written_event *written,
				    const struct ppe_encoding *encoding)
{
	struct ppe_event *event;

	if (job->events.count + job->unresolved >= PPE_MAX_EVENTS) {
		ppe_report_limit(job->report, ppe_written_span(written), "events", PPE_MAX_EVENTS);
		return NULL;
	}
	event = ppe_alloc(job->call.arena, sizeof(*event));
	*event = (struct ppe_event){
		.pmu = encoding->pmu,
		.driver = encoding->driver,
		.written = written,
		.definition = encoding->definition,
		.cpus = encoding->cpus,
		.attr_template = (const struct ppe_attr *)job->options.attr_template,
		.written_bits = keep_written_bits(job, &encoding->config),
		.type = encoding->type,
		.flags = encoding->flags,
		.leader = job->events.count,
		.modifiers = written->modifiers,
	};
	memcpy(event->config, encoding->config.words, sizeof(event->config));
	PPE_PUSH(job->call.arena, &job->events, event);
	return event;
}

const char *ppe_pmu_as_written(struct ppe_job *job, const struct ppe_written_event *written,
			       const struct ppe_pmu *pmu)
{
	const char *head = written->node->head.text;

	if (ppe_is_glob(head) || ppe_is_instance_of(pmu->name, head))
		return ppe_clipped(job->call.arena, head);
	return ppe_family_name(&job->call, pmu);
}

void ppe_offer_event(struct ppe_job *job, struct ppe_diag *diag, const struct ppe_event *event,
		     const char *name, const char *reason)
{
	const struct ppe_event_node *node = event->written->node;
	const struct ppe_terms *terms = event->written->terms;
	struct ppe_buffer kept = { .arena = job->call.arena };
	const struct ppe_span whole = { node->head.span.start, node->tail->slashes.end };

	if (node->is_translated)
		return;
	if (!ppe_node_has_slashes(node)) {
		ppe_report_fix(job->report, diag, node->head.span, name, reason);
		return;
	}
	for (size_t i = 0; i < terms->built_in.count; i++)
		ppe_append_item(&kept, ",", ppe_job_text(job, terms->built_in.items[i].span));
	ppe_report_fix(job->report, diag, whole,
		       ppe_pmu_matches(&job->call, event->pmu, node->head.text) ?
			       ppe_sprintf(kept.arena, "%s/%s%s%s/", node->head.text, name,
					   kept.length ? "," : "", ppe_buffer_text(&kept)) :
			       ppe_sprintf(kept.arena, "%s/%s/", name, ppe_buffer_text(&kept)),
		       reason);
}

void ppe_offer_on_pmu(struct ppe_job *job, struct ppe_diag *diag, const struct ppe_event_node *node,
		      const struct ppe_pmu *pmu)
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
	ppe_report_fix(job->report, diag, span,
		       ppe_sprintf(job->call.arena, "%s/%s%s", pmu->name, node->head.text,
				   node->tail->terms ? "," : "/"),
		       NULL);
}
