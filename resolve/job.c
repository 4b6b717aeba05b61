#include "resolve/job.h"

#include "base/limits.h"
#include "base/text.h"
#include "pmu/instance.h"
#include "pmu/match.h"

const char *ppe_job_text(const struct ppe_job *job, struct ppe_span span)
{
	return ppe_span_text(job->call.arena, job->text, span);
}

const char *ppe_job_shown(const struct ppe_job *job, struct ppe_span span)
{
	return ppe_span_shown(job->call.arena, job->text, span);
}

/* The instances of an uncore PMU follow one another, and can share theirs. */
static const uint64_t *keep_written_bits(struct ppe_job *job, const struct ppe_config *config)
{
	const struct ppe_event *previous =
		job->evlist->events.count ?
			job->evlist->events.items[job->evlist->events.count - 1] :
			NULL;
	const size_t size = sizeof(config->written_bits);

	if (previous && !memcmp(config->written_bits, previous->written_bits, size))
		return previous->written_bits;
	return memcpy(ppe_alloc(job->call.arena, size), config->written_bits, size);
}

struct ppe_event *ppe_job_add_event(struct ppe_job *job, const struct ppe_written_event *written,
				    const struct ppe_encoding *encoding)
{
	struct ppe_event *event;

	if (job->evlist->events.count + job->unresolved >= PPE_MAX_EVENTS) {
		ppe_report_limit(job->report, written->span, "events", PPE_MAX_EVENTS);
		return NULL;
	}
	event = ppe_alloc(job->call.arena, sizeof(*event));
	*event = (struct ppe_event){
		.pmu = encoding->pmu,
		.driver = encoding->driver,
		.written = written,
		.definition = encoding->definition,
		.cpus = encoding->cpus,
		.attr_template = job->evlist->attr_template,
		.written_bits = keep_written_bits(job, &encoding->config),
		.type = encoding->type,
		.flags = encoding->flags,
		.leader = job->evlist->events.count,
		.modifiers = written->modifiers,
	};
	memcpy(event->config, encoding->config.words, sizeof(event->config));
	PPE_PUSH(job->call.arena, &job->evlist->events, event);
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

struct ppe_written_event *ppe_job_new_written(struct ppe_job *job,
					      const struct ppe_event_node *node)
{
	struct ppe_written_event *written = ppe_alloc(job->call.arena, sizeof(*written));

	*written = (struct ppe_written_event){
		.node = node, .source = job->text, .span = node->span, .terms = &ppe_no_terms
	};
	return written;
}
