#include "verdict/verdict.h"

#include "verdict/remedy.h"
#include "verdict/wording.h"

static void describe(const struct ppe_event *event, struct ppe_member *member)
{
	ppe_build_attr(event, &member->attr);
	member->pmu = event->pmu;
	member->cpus = event->cpus;
	member->tracepoint =
		event->definition->source == PPE_SOURCE_TRACEPOINT ? event->definition->name : NULL;
	member->seeks_precision = event->modifiers.letters & PPE_MOD_PRECISE_MAX;
}

/* No driver can say this: the attr of `r1` is also that of one core PMU's own event. */
static void warn_of_one_core_type(struct ppe_job *job, const struct ppe_event *event)
{
	struct ppe_finding *finding =
		ppe_report(job->report, PPE_CODE_ONE_CORE_TYPE, ppe_event_span(event),
			   "'%s' names no PMU, so it counts on one core type only (%s)",
			   ppe_event_shown(job, event), event->pmu->name);

	if (event->definition->source == PPE_SOURCE_RAW)
		ppe_offer_core_pmus(job, finding, event);
}

static void report_group(struct ppe_job *job, struct ppe_group group, const struct ppe_judge *judge)
{
	for (size_t i = 0, next = 0; i < group.count; i++) {
		for (; next < judge->objections.count && judge->objections.items[next].member == i;
		     next++)
			ppe_report_refusal(job, group.events[i],
					   judge->objections.items[next].refusal);
		if (group.events[i]->flags & PPE_EVENT_CORE_UNSAID && !group.events[i]->verdict)
			warn_of_one_core_type(job, group.events[i]);
	}
	if (judge->fit.outcome != PPE_FITS)
		ppe_report_misfit(job, group, &judge->fit);
}

void ppe_add_verdicts(struct ppe_job *job)
{
	struct ppe_judge judge = {
		.call = &job->call,
		.target.system_wide = job->options.flags & PPE_SYSTEM_WIDE,
		.target.checks_permissions = ppe_reader_is_live(&job->call.machine->reader) &&
					     !(job->options.flags & PPE_NO_PERMISSION_VERDICTS),
	};
	struct ppe_member few[8], *members = few;
	size_t capacity = PPE_COUNT(few);
	struct ppe_group group = { 0 };

	while (ppe_next_group(&job->events, &group)) {
		if (group.count > capacity) {
			capacity = group.count;
			members = ppe_alloc(job->call.arena, capacity * sizeof(*members));
		}
		for (size_t i = 0; i < group.count; i++)
			describe(group.events[i], &members[i]);
		ppe_judge_group(&judge, members, group.count);
		report_group(job, group, &judge);
	}
}
