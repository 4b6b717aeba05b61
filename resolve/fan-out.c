/* One written event on several PMUs: skips those that cannot take it, and says so once. */
#include "base/text.h"
#include "resolve/encode.h"
#include "resolve/resolve.h"

static bool encode_match(struct ppe_encoder *encoder, struct ppe_job *job,
			 const struct ppe_written_event *written, const struct ppe_match *match,
			 bool explain)
{
	*encoder = (struct ppe_encoder){
		.job = job,
		.explain = explain,
		.event = { .pmu = match->pmu, .written = written, .definition = match->definition },
	};
	return ppe_encode(encoder);
}

static void remark_on_cpus(struct ppe_job *job, const struct ppe_event *event)
{
	const struct ppe_pmu *pmu = event->pmu;

	if (pmu->cpus_problem)
		ppe_report(job->report, PPE_CODE_BAD_CPU_MASK, ppe_event_span(event), "%s, so %s",
			   pmu->cpus_problem,
			   pmu->cpus->count ?
				   "the online CPUs stand in and may count it several times" :
				   "there is no CPU to count on");
	else if (event->cpus->unknown && pmu->missing_cpus_file)
		ppe_report(job->report, PPE_CODE_CPUS_UNKNOWN, ppe_span_at(0),
			   "the CPUs to count on are not known: %s", pmu->missing_cpus_file);
}

static void remark_on_name(struct ppe_job *job, const struct ppe_event *event)
{
	const struct ppe_event_node *node = event->written->node;
	struct ppe_finding *finding;

	if (event->flags & PPE_EVENT_DEPRECATED) {
		const char *summary = ppe_definition_summary(&job->call, event->definition);

		finding = ppe_report(job->report, PPE_CODE_DEPRECATED_EVENT, node->span,
				     "the vendor has deprecated '%s'", event->definition->name);
		if (summary)
			ppe_report_help(job->report, finding, "%s", summary);
	}
	if (event->type == PPE_TYPE_HW_CACHE &&
	    ppe_equal_nocase(node->head.text, "branches-misses")) {
		finding = ppe_report(job->report, PPE_CODE_MISLEADING_NAME, node->head.span,
				     "'branches-misses' is the cache event branch-load-misses, not "
				     "the hardware event branch-misses");
		ppe_report_fix(job->report, finding, node->head.span, "branch-misses", NULL);
	}
}

static void accept_event(struct ppe_job *job, struct ppe_event *event, uint32_t flags)
{
	event->flags |= flags;
	if (job->options.flags & PPE_RECORD)
		event->flags |= PPE_EVENT_RECORDED;
	if (!ppe_job_add_event(job, &job->events, event))
		return;
	remark_on_cpus(job, event);
	remark_on_name(job, event);
	if (event->flags & PPE_EVENT_BIND_TO_CPUS &&
	    event->definition->source == PPE_SOURCE_GENERIC)
		ppe_report(
			job->report, PPE_CODE_NO_EXTENDED_TYPE, ppe_event_span(event),
			"this kernel cannot tie a generic event to a PMU (Arm before Linux 6.6), "
			"so the plain event must be opened once for each of the PMU's CPUs");
}

/* A PMU that cannot take the event. */
struct refusal {
	const struct ppe_match *match;
	enum ppe_miss miss;
	unsigned int miss_count;
	const char *lacked_term;
};

static void note_skip(struct ppe_job *job, const struct ppe_written_event *written,
		      const struct refusal *skipped, size_t count)
{
	const struct ppe_pmu *pmu = skipped->match->pmu;
	struct ppe_arena *arena = job->call.arena;
	const char *why = "cannot encode this event; name it alone to see why";

	if (skipped->miss == PPE_MISS_TERM)
		why = ppe_sprintf(arena, "has no term '%s'",
				  ppe_clipped(arena, skipped->lacked_term));
	else if (skipped->miss == PPE_MISS_CPUS)
		why = "has no online CPU";
	ppe_report(job->report, PPE_CODE_PMU_SKIPPED, written->node->span, "skipped %s, which %s%s",
		   pmu->name, why,
		   count > 1 ? ppe_sprintf(arena, ", and %zu more", count - 1) : "");
}

static bool is_nearer(const struct refusal *a, const struct refusal *b)
{
	return a->miss != b->miss ? a->miss > b->miss : a->miss_count < b->miss_count;
}

void ppe_fan_out(struct ppe_job *job, const struct ppe_written_event *written,
		 const struct ppe_matches *matches, uint32_t flags)
{
	struct refusal nearest = { 0 }, skipped = { 0 }, refusal;
	size_t accepted = 0, skip_count = 0;
	struct ppe_encoder encoder;

	for (size_t i = 0; i < matches->count && !job->report->stopped; i++) {
		bool ok = encode_match(&encoder, job, written, &matches->items[i], false);
		bool offline = ok && matches->count > 1 && ppe_cpuset_is_empty(encoder.event.cpus);

		if (ok && !offline) {
			accept_event(job, &encoder.event, flags);
			accepted++;
			continue;
		}
		refusal = (struct refusal){ &matches->items[i],
					    offline ? PPE_MISS_CPUS : encoder.miss,
					    encoder.miss_count, encoder.lacked_term };
		/* Lacking the event, or the CPUs that were asked for, is what patterns are for. */
		if ((offline || encoder.miss == PPE_MISS_TERM || encoder.miss == PPE_MISS_VALUE) &&
		    !skip_count++)
			skipped = refusal;
		if (is_nearer(&refusal, &nearest))
			nearest = refusal;
	}
	if (accepted && skip_count)
		note_skip(job, written, &skipped, skip_count);
	if (accepted || !nearest.match)
		return;
	if (job->call.machine->catch_all) {
		const struct ppe_match last_resort = { job->call.machine->catch_all,
						       &ppe_by_terms };

		if (encode_match(&encoder, job, written, &last_resort, true))
			accept_event(job, &encoder.event, flags);
	} else if (encode_match(&encoder, job, written, nearest.match, true)) {
		accept_event(job, &encoder.event, flags);
	}
}
