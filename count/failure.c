#include "count/failure.h"

#include "base/errno-name.h"
#include "base/text.h"
#include "driver/core/simulate.h"

#include <errno.h>

/* The result's verdicts could not know the target, nor what the flags added to the attrs. */
static const char *judge_as_opened(struct ppe_counters *counters,
				   const struct ppe_kernel_group *group,
				   const struct ppe_open_failure *failure)
{
	const struct ppe_call call = { counters->evlist->call.machine, &counters->arena };
	struct ppe_target target = { .system_wide = group->target != PPE_FOR_TASKS,
				     .checks_permissions = !counters->options.syscalls };
	const struct ppe_simulation sim = ppe_start_simulation(&call, &target);
	struct ppe_member *members =
		PPE_NEW_ARRAY(call.arena, struct ppe_member, failure->member + 1);
	struct ppe_open_errors open_errors;

	for (size_t i = 0; i <= failure->member; i++) {
		ppe_describe_member(ppe_member_event(counters, group, i), &members[i]);
		members[i].attr = group->members.items[i].attr;
		members[i].arguments = &failure->arguments;
		members[i].sample_type_is_final = true;
	}
	open_errors = ppe_simulate_open(&sim, members, failure->member + 1);
	for (size_t i = 0; i < open_errors.count; i++) {
		const struct ppe_open_error *open_error = &open_errors.items[i];

		if (open_error->member == failure->member && !open_error->failure &&
		    open_error->refusal->error == failure->error &&
		    open_error->refusal->cause == PPE_CAUSE_STATED)
			return open_error->refusal->reason;
	}
	return NULL;
}

static const char *usual_cause(const struct ppe_counters *counters,
			       const struct ppe_kernel_group *group, int error)
{
	if (error == EACCES && counters->options.process_count)
		return "not permitted; another user's process needs CAP_PERFMON, and see kernel.perf_event_paranoid";
	if (error == EACCES || error == EPERM)
		return "not permitted; see kernel.perf_event_paranoid, and any seccomp or security policy";
	if (error == EMFILE)
		return "too many open files; each event takes one for each CPU or thread (ulimit -n)";
	if (group->target == PPE_FOR_CGROUP && (error == EBADF || error == ENOENT))
		return "the cgroup may be of a hierarchy without the perf_event controller";
	return strerror(error);
}

static const char *cause_of(struct ppe_counters *counters, const struct ppe_kernel_group *group,
			    const struct ppe_open_failure *failure)
{
	const struct ppe_event *event = ppe_member_event(counters, group, failure->member);
	const char *reason;

	if (failure->why)
		return failure->why;
	if (event->verdict && event->verdict->public.error_number == failure->error)
		return event->verdict->public.message;
	if (failure->error == EINVAL && event->pmu->kind == PPE_PMU_UNCORE &&
	    group->target != PPE_FOR_CPUS)
		return "this PMU cannot follow a task or a cgroup; count it system-wide";
	reason = judge_as_opened(counters, group, failure);
	return reason ? reason : usual_cause(counters, group, failure->error);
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
