#include "verdict/verdict.h"

#include "pmu/cores.h"
#include "verdict/remedy.h"
#include "verdict/wording.h"

/* The events of a group that reach the kernel, and their attrs. */
struct kernel_group {
	struct ppe_group events;
	struct ppe_member *members;
	size_t capacity;
};

void ppe_warn_of_one_core_type(struct ppe_job *job, const struct ppe_event *event)
{
	struct ppe_finding *finding =
		ppe_report(job->report, PPE_CODE_ONE_CORE_TYPE, ppe_event_span(event),
			   "'%s' names no PMU, so it counts on one core type only (%s)",
			   ppe_event_shown(job, event), event->pmu->name);

	if (event->definition->source == PPE_SOURCE_RAW)
		ppe_offer_core_pmus(job, finding, event);
}

/* With `cpus`, the group as it is opened on those CPUs alone. */
static void describe(struct ppe_arena *arena, struct ppe_group group, const struct ppe_cpuset *cpus,
		     struct kernel_group *out)
{
	if (group.count > out->capacity) {
		out->capacity = group.count;
		out->members = ppe_alloc(arena, group.count * sizeof(*out->members));
		out->events.events = PPE_NEW_ARRAY(arena, struct ppe_event *, group.count);
	}
	out->events.count = 0;
	for (size_t i = 0; i < group.count; i++) {
		if (group.events[i]->pmu->kind == PPE_PMU_TOOL ||
		    (cpus && !ppe_cpuset_overlaps(cpus, group.events[i]->cpus)))
			continue;
		ppe_describe_member(group.events[i], &out->members[out->events.count]);
		if (cpus)
			out->members[out->events.count].cpus = cpus;
		out->events.events[out->events.count++] = group.events[i];
	}
}

static bool is_refused_alone(const struct ppe_event *event)
{
	return event->verdict && event->verdict->code != PPE_CODE_TOO_FEW_COUNTERS &&
	       event->verdict->code != PPE_CODE_TOO_FEW_REGISTERS;
}

static void judge_on(struct ppe_job *job, struct ppe_judge *judge, struct ppe_group group,
		     const struct ppe_cpuset *cpus, struct kernel_group *opened)
{
	struct ppe_objections objections;

	describe(job->call.arena, group, cpus, opened);
	if (!opened->events.count)
		return;
	objections = ppe_judge_group(judge, opened->members, opened->events.count);
	for (size_t i = 0; i < objections.count; i++)
		ppe_report_objection(job, judge, opened->events, &objections.items[i]);
}

/* Whether it is one tracer over several kinds of core, which is a group on each of them. */
static bool spans_core_pmus(const struct ppe_job *job, struct ppe_group group)
{
	return job->options.flags & PPE_NO_SOFTWARE_COPIES && group.count > 1 &&
	       group.events[0]->pmu->kind == PPE_PMU_AUX && ppe_core_pmus(&job->call)->count > 1;
}

static void judge_group(struct ppe_job *job, struct ppe_judge *judge, struct ppe_group group,
			struct kernel_group *opened)
{
	if (spans_core_pmus(job, group)) {
		const struct ppe_pmus *cores = ppe_core_pmus(&job->call);

		for (size_t i = 0; i < cores->count; i++)
			if (ppe_cpuset_overlaps(cores->items[i]->cpus, group.events[0]->cpus))
				judge_on(job, judge, group, cores->items[i]->cpus, opened);
	} else {
		judge_on(job, judge, group, NULL, opened);
	}
	for (size_t i = 0; i < group.count; i++)
		if (group.events[i]->flags & PPE_EVENT_CORE_UNSAID &&
		    !is_refused_alone(group.events[i]))
			ppe_warn_of_one_core_type(job, group.events[i]);
}

/* Breakpoints get their registers as they are opened, pinned or not. */
static bool goes_first(struct ppe_group group)
{
	const struct ppe_event *leader = ppe_kernel_group(group).events[0];

	return leader->modifiers.letters & PPE_MOD_PINNED && !leader->written->bp_type;
}

void ppe_add_verdicts(struct ppe_job *job)
{
	struct ppe_target target = {
		.system_wide = job->options.flags & PPE_SYSTEM_WIDE,
		.task_only = job->options.flags & PPE_TASK_ONLY,
		.checks_permissions = ppe_reader_is_live(&job->call.machine->reader) &&
				      !(job->options.flags & PPE_NO_PERMISSION_VERDICTS),
	};
	struct ppe_judge judge = { .call = &job->call, .target = &target };
	struct ppe_member few_members[8];
	struct ppe_event *few_events[PPE_COUNT(few_members)];
	struct kernel_group opened = { { few_events, 0 }, few_members, PPE_COUNT(few_members) };

	for (int first = 1; first >= 0; first--)
		for (struct ppe_group group = { 0 }; ppe_next_group(&job->events, &group);)
			if (goes_first(group) == first)
				judge_group(job, &judge, group, &opened);
}

static bool is_refused(struct ppe_job *job, const struct ppe_event *event)
{
	struct ppe_target target = { 0 };
	const struct ppe_judge judge = { .call = &job->call, .target = &target };
	struct ppe_objections objections;
	struct ppe_member member;

	ppe_describe_member(event, &member);
	objections = ppe_judge_aside(&judge, &member, 1);
	for (size_t i = 0; i < objections.count; i++)
		if (objections.items[i].refusal->error && !objections.items[i].doubts &&
		    objections.items[i].refusal->remedy.kind != PPE_REGROUP)
			return true;
	return false;
}

bool ppe_can_open(struct ppe_job *job, const struct ppe_event *event)
{
	struct ppe_event sampled = *event;

	sampled.flags |= PPE_EVENT_SAMPLES;
	return event->pmu->kind == PPE_PMU_TOOL || !is_refused(job, event) ||
	       !is_refused(job, &sampled);
}
