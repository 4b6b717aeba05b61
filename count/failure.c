#include "count/failure.h"

#include "base/errno-name.h"
#include "base/text.h"
#include "verdict/failed-open.h"
#include "verdict/wording.h"

#include <errno.h>

/* The result's verdicts could not know the target, nor what the flags added to the attrs. */
static const char *explain_as_opened(struct ppe_counters *counters,
				     const struct ppe_kernel_group *group,
				     const struct ppe_open_failure *failure)
{
	struct ppe_evlist evlist = { .call = { counters->evlist->call.machine, &counters->arena } };
	struct ppe_target target = { .system_wide = group->target != PPE_FOR_TASKS,
				     .checks_permissions = !counters->options.syscalls };
	const struct ppe_simulation sim = ppe_start_simulation(&evlist.call, &target);
	const size_t count = failure->member + 1;
	struct ppe_member *members = PPE_NEW_ARRAY(&counters->arena, struct ppe_member, count);
	const struct ppe_group events = {
		PPE_NEW_ARRAY(&counters->arena, struct ppe_event *, count), count
	};
	struct ppe_explanation explanation;

	for (size_t i = 0; i < count; i++) {
		events.events[i] = counters->evlist->events.items[group->members.items[i].event];
		ppe_describe_member(events.events[i], &members[i]);
		members[i].attr = group->members.items[i].attr;
		members[i].arguments = &failure->arguments;
		members[i].sample_type_is_final = true;
	}
	explanation = ppe_explain_failed_open(
		&evlist, events, ppe_simulate_open(&sim, members, count), failure->error);
	if (explanation.cause.refusal)
		return ppe_word_open_error(&evlist, events, &explanation.cause);
	if (group->target == PPE_FOR_CGROUP &&
	    (failure->error == EBADF || failure->error == ENOENT))
		return "the cgroup may be of a hierarchy without the perf_event controller";
	return explanation.usual ? explanation.usual : strerror(failure->error);
}

static const char *cause_of(struct ppe_counters *counters, const struct ppe_kernel_group *group,
			    const struct ppe_open_failure *failure)
{
	const struct ppe_event *event = ppe_member_event(counters, group, failure->member);
	if (failure->why)
		return failure->why;
	if (event->verdict && event->verdict->public.error_number == failure->error)
		return event->verdict->public.message;
	if (failure->error == EINVAL && event->pmu->kind == PPE_PMU_UNCORE &&
	    group->target != PPE_FOR_CPUS)
		return "this PMU cannot follow a task or a cgroup; count it system-wide";
	return explain_as_opened(counters, group, failure);
}

const char *ppe_word_open_failure(struct ppe_counters *counters,
				  const struct ppe_kernel_group *group,
				  struct ppe_open_failure failure)
{
	const struct ppe_event *event = ppe_member_event(counters, group, failure.member);
	const char *error = ppe_name_of_errno(failure.error);
	struct ppe_arena *arena = &counters->arena;
	int cpu = failure.arguments.cpu;

	return ppe_escaped(
		arena, ppe_sprintf(arena, "cannot open '%s' on %s%s: %s: %s",
				   ppe_clipped(arena, ppe_name_of(event)), event->pmu->name,
				   cpu < 0 ? "" : ppe_sprintf(arena, ", CPU %d", cpu),
				   error ? error : "error", cause_of(counters, group, &failure)));
}
