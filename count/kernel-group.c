/* Opens one kernel group for its tasks and CPUs, and words a failure. */
#include "count/counters.h"
#include "verdict/verdict.h"

#include <errno.h>

static bool has_sample_type(const struct ppe_counters *counters)
{
	return counters->evlist->attr_template && counters->evlist->attr_template->attr.sample_type;
}

static bool has_flag(const struct ppe_counters *counters, uint64_t flags)
{
	return counters->options.flags & flags;
}

static bool will_read_samples(const struct ppe_counters *counters)
{
	return has_sample_type(counters) || has_flag(counters, PPE_OPEN_EACH_CPU);
}

void ppe_complete_attr(const struct ppe_counters *counters, const struct ppe_kernel_group *group,
		       bool leads, struct ppe_attr *attr)
{
	bool for_tasks = group->target == PPE_FOR_TASKS;

	attr->read_format |= PPE_FORMAT_GROUP | PPE_FORMAT_TIME_ENABLED | PPE_FORMAT_TIME_RUNNING;
	attr->inherit &= for_tasks;
	attr->inherit_thread &= attr->inherit;
	attr->disabled = leads;
	/*
	 * Arm's validate_event() leaves a leader out of its trial of a group unless an exec will
	 * enable it. No exec ever enables the event of a CPU.
	 */
	attr->enable_on_exec =
		leads && (has_flag(counters, PPE_OPEN_ON_EXEC | PPE_OPEN_PROBE) || !for_tasks) &&
		!attr->remove_on_exec;
	/* The kernel reads inherited counts for each thread, and insists that samples say which. */
	if (attr->inherit && attr->sample_type & PPE_SAMPLE_READ && !has_sample_type(counters))
		attr->sample_type |= PPE_SAMPLE_TID;
}

static void choose_attrs(struct ppe_counters *counters, struct ppe_kernel_group *group)
{
	for (size_t i = 0; i < group->members.count; i++) {
		const struct ppe_event *event = ppe_member_event(counters, group, i);
		struct ppe_attr *attr = &group->members.items[i].attr;

		ppe_build_attr(event, attr);
		if (!ppe_inherit_term(event->written->terms))
			attr->inherit |= has_flag(counters, PPE_OPEN_INHERIT);
		if (event->modifiers.letters & PPE_MOD_PRECISE_MAX)
			attr->precise_ip = PPE_MAX_PRECISE;
		/* A piece of a weak group has a leader of its own. */
		attr->pinned |= !i && event->attr_template && event->attr_template->attr.pinned;
		ppe_complete_attr(counters, group, !i, attr);
	}
}

/*
 * Asks for less after a failure, such as precise_ip for :P. Returns false if there is
 * nothing to lower.
 */
static bool relax(const struct ppe_counters *counters, const struct ppe_event *event, int error,
		  struct ppe_attr *attr)
{
	bool seeks_precision = event->modifiers.letters & PPE_MOD_PRECISE_MAX;

	if (seeks_precision && attr->precise_ip &&
	    (error == EOPNOTSUPP || error == EINVAL || error == ENOENT)) {
		attr->precise_ip--;
		return true;
	}
	/* Before Linux 6.12 an inherited event cannot sample READ. Its counts need no samples. */
	if (error != EINVAL || !attr->inherit || !(attr->sample_type & PPE_SAMPLE_READ) ||
	    will_read_samples(counters))
		return false;
	attr->sample_type &= ~(uint64_t)PPE_SAMPLE_READ;
	attr->precise_ip = seeks_precision ? PPE_MAX_PRECISE : attr->precise_ip;
	return true;
}

static void close_opened(struct ppe_counters *counters, const struct ppe_kernel_group *group,
			 const struct ppe_opened *opened)
{
	for (size_t i = group->members.count; i--;)
		if (opened->fds[i] >= 0)
			counters->syscalls.close(counters->syscalls.context, opened->fds[i]);
}

void ppe_close_kernel_group(struct ppe_counters *counters, struct ppe_kernel_group *group)
{
	for (size_t i = 0; i < group->opened.count; i++)
		close_opened(counters, group, &group->opened.items[i]);
	group->opened.count = 0;
}

static bool is_clock(const struct ppe_kernel_group *group)
{
	return group->members.items[0].event == PPE_NO_EVENT;
}

/* A member's group fd is its leader's for this same task and CPU, so they cannot be mismatched. */
static struct ppe_open_failure open_at(struct ppe_counters *counters,
				       struct ppe_kernel_group *group, struct ppe_arguments where)
{
	struct ppe_arena *arena = &counters->arena;
	size_t count = group->members.count;
	const struct ppe_opened opened = {
		.pid = group->target == PPE_FOR_TASKS ? where.pid : -1,
		.cpu = where.cpu,
		.fds = memset(ppe_alloc(arena, count * sizeof(int)), -1, count * sizeof(int)),
		.latest.values = PPE_NEW_ARRAY(arena, uint64_t, count),
		.earlier.values = PPE_NEW_ARRAY(arena, uint64_t, count),
	};

	PPE_PUSH(arena, &group->opened, opened);
	for (size_t i = 0; i < count; i++) {
		struct ppe_attr *attr = &group->members.items[i].attr;
		int fd;

		/* The first descriptor that opens settles the attr for all the others. */
		do
			fd = counters->syscalls.open(counters->syscalls.context,
						     (struct perf_event_attr *)attr, where.pid,
						     where.cpu, opened.fds[0], where.flags);
		while (fd < 0 && group->opened.count == 1 && !is_clock(group) &&
		       relax(counters, ppe_member_event(counters, group, i), -fd, attr));
		if (fd < 0) {
			close_opened(counters, group, &opened);
			group->opened.count--;
			return (struct ppe_open_failure){ -fd, i, where, NULL };
		}
		opened.fds[i] = fd;
	}
	return (struct ppe_open_failure){ 0 };
}

/*
 * Between a leader and its member, a running task may end (ENODEV), or swap its context with that
 * of a child that has just inherited the leader (EINVAL).
 */
static struct ppe_open_failure open_for_task(struct ppe_counters *counters,
					     struct ppe_kernel_group *group,
					     struct ppe_arguments where)
{
	enum { MOST_TRIES = 8 };

	for (int tries = 1;; tries++) {
		struct ppe_open_failure failure = open_at(counters, group, where);

		if (!counters->options.process_count || !failure.member || tries == MOST_TRIES ||
		    (failure.error != EINVAL && failure.error != ENODEV))
			return failure;
	}
}

struct ppe_open_failure ppe_open_on_cpu(struct ppe_counters *counters,
					struct ppe_kernel_group *group, int cpu)
{
	struct ppe_arguments where = { .pid = -1, .cpu = cpu, .flags = PPE_FLAG_FD_CLOEXEC };
	struct ppe_open_failure failure = { .error = ESRCH, .arguments = where };

	if (group->target == PPE_FOR_CGROUP) {
		where.pid = counters->cgroup_fd;
		where.flags |= PPE_FLAG_PID_CGROUP;
	}
	if (group->target != PPE_FOR_TASKS)
		return open_at(counters, group, where);
	for (size_t i = 0; i < counters->tasks.count; i++) {
		where.pid = counters->tasks.items[i];
		failure = open_for_task(counters, group, where);
		/* A thread may have ended since it was listed. */
		if (failure.error && (failure.error != ESRCH || !counters->options.process_count))
			return failure;
	}
	return group->opened.count ? (struct ppe_open_failure){ 0 } : failure;
}

static struct ppe_open_failure open_everywhere(struct ppe_counters *counters,
					       struct ppe_kernel_group *group)
{
	struct ppe_open_failure failure = { 0 };

	if (!group->cpus)
		return ppe_open_on_cpu(counters, group, -1);
	if (!group->cpus->count)
		return (struct ppe_open_failure){
			ENODEV, 0, { .cpu = -1 }, "none of the chosen online CPUs is one of its own"
		};
	for (int cpu = -1; !failure.error && (cpu = ppe_cpuset_next(group->cpus, cpu)) >= 0;)
		failure = ppe_open_on_cpu(counters, group, cpu);
	return failure;
}

static void choose_target(struct ppe_counters *counters, struct ppe_kernel_group *group)
{
	bool bound = counters->options.cpus || has_flag(counters, PPE_OPEN_EACH_CPU);
	const struct ppe_event *principal;
	const struct ppe_cpuset *cpus;

	for (size_t i = 0; i < group->members.count; i++) {
		const struct ppe_event *event = ppe_member_event(counters, group, i);

		bound |= event->flags & PPE_EVENT_BIND_TO_CPUS;
		if (!ppe_is_software_context(event->pmu))
			group->principal = i;
	}
	principal = ppe_member_event(counters, group, group->principal);
	cpus = ppe_cpuset_intersect(&counters->arena, principal->cpus, counters->cpus);
	/* ppe_impose_cpus() gives an uncore event every chosen CPU, and each would reread it. */
	if (principal->pmu->kind == PPE_PMU_UNCORE && counters->evlist->options.cpus)
		cpus = ppe_cpuset_intersect(&counters->arena, cpus, principal->pmu->cpus);
	bound |= !ppe_cpuset_equal(principal->cpus, principal->pmu->cpus);
	if (has_flag(counters, PPE_OPEN_SYSTEM_WIDE) ||
	    (principal->pmu->kind == PPE_PMU_UNCORE &&
	     has_flag(counters, PPE_OPEN_UNCORE_SYSTEM_WIDE | PPE_OPEN_PROBE)))
		group->target = PPE_FOR_CPUS;
	else if (counters->options.cgroup)
		group->target = PPE_FOR_CGROUP;
	group->multiplexes = !ppe_is_software_context(principal->pmu);
	group->cpus = bound || group->target != PPE_FOR_TASKS ? cpus : NULL;
	group->eligible_cpus = cpus;
}

/* Where an exec must not start the group, only a trial lets Arm's driver see all of it. */
static struct ppe_open_failure try_with_leader(struct ppe_counters *counters,
					       struct ppe_kernel_group *group)
{
	struct ppe_attr *leader = &group->members.items[0].attr;
	struct ppe_open_failure failure;

	leader->enable_on_exec = 1;
	failure = open_everywhere(counters, group);
	ppe_close_kernel_group(counters, group);
	leader->enable_on_exec = 0;
	return failure;
}

struct ppe_open_failure ppe_open_kernel_group(struct ppe_counters *counters,
					      struct ppe_kernel_group *group)
{
	const struct ppe_attr *leader = &group->members.items[0].attr;
	struct ppe_open_failure failure = { 0 };

	choose_target(counters, group);
	choose_attrs(counters, group);
	if (group->is_weak && group->multiplexes && !leader->enable_on_exec &&
	    !leader->remove_on_exec)
		failure = try_with_leader(counters, group);
	if (!failure.error)
		failure = open_everywhere(counters, group);
	if (failure.error)
		ppe_close_kernel_group(counters, group);
	return failure;
}

static const char *with_fix(struct ppe_arena *arena, const char *cause, const char *fix)
{
	return fix ? ppe_sprintf(arena, "%s; %s", cause, fix) : cause;
}

/* The result's verdicts could not know the target, nor what the flags added to the attrs. */
static const char *explain_as_opened(struct ppe_counters *counters,
				     const struct ppe_kernel_group *group,
				     const struct ppe_open_failure *failure)
{
	struct ppe_evlist evlist = { .call = { counters->evlist->call.machine, &counters->arena } };
	struct ppe_target target = { .system_wide = group->target != PPE_FOR_TASKS,
				     .opener = counters->options.syscalls ? PPE_ANYONE : PPE_CALLER,
				     .process = group->target == PPE_FOR_TASKS ?
							failure->arguments.pid :
							0,
				     .error = failure->error };
	struct ppe_simulation sim = ppe_start_simulation(&evlist.call, &target);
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
	sim.keeps_unlikely_errors = true;
	explanation = ppe_explain_failed_open(
		&evlist, events, ppe_simulate_open(&sim, members, count), failure->error);
	if (explanation.cause.refusal)
		return with_fix(&counters->arena,
				ppe_word_open_error(&evlist, events, &explanation.cause),
				explanation.cause.refusal->code == PPE_CODE_PERMISSION ?
					explanation.cause.refusal->help :
					NULL);
	if (group->target == PPE_FOR_CGROUP &&
	    (failure->error == EBADF || failure->error == ENOENT))
		return "the cgroup may be of a hierarchy without the perf_event controller";
	return with_fix(&counters->arena,
			explanation.usual ? explanation.usual : strerror(failure->error),
			explanation.fix);
}

static const char *cause_of(struct ppe_counters *counters, const struct ppe_kernel_group *group,
			    const struct ppe_open_failure *failure)
{
	const struct ppe_event *event = ppe_member_event(counters, group, failure->member);
	if (failure->why)
		return failure->why;
	if (event->verdict && event->verdict->public.error_number == failure->error &&
	    event->verdict->code != PPE_CODE_PERMISSION)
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
