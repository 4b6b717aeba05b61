#include "count/open.h"

#include "base/errno-name.h"
#include "base/limits.h"
#include "base/text.h"
#include "group/group.h"
#include "pmu/cores.h"

#include <errno.h>

enum { TOOL_DURATION = 1 };

struct failure {
	int error; /* positive; 0 if there is none */
	size_t event;
	int cpu;
	const char *why; /* if the kernel was not even asked */
};

struct target {
	int pid;
	const struct ppe_cpuset *cpus; /* NULL to follow the task anywhere */
};

static const struct ppe_event *event_at(const struct ppe_counters *counters, size_t index)
{
	return counters->job->events.items[index];
}

static int open_attr(struct ppe_counters *counters, struct ppe_attr *attr, int pid, int cpu,
		     int group_fd)
{
	uint64_t flags = counters->options.flags;

	attr->read_format = PPE_FORMAT_GROUP | PPE_FORMAT_TIME_ENABLED | PPE_FORMAT_TIME_RUNNING;
	attr->sample_type &= ~(uint64_t)PPE_SAMPLE_READ;
	attr->disabled = group_fd < 0;
	/* Without this, some drivers leave a disabled leader out when it checks that a group fits.
	 */
	attr->enable_on_exec =
		attr->disabled && pid >= 0 && flags & (PPE_OPEN_ON_EXEC | PPE_OPEN_PROBE);
	return counters->syscalls.open(counters->syscalls.context, (struct perf_event_attr *)attr,
				       pid, cpu, group_fd, PPE_FLAG_FD_CLOEXEC);
}

/* The kernel wants one answer for a whole group, so the leader's terms decide. */
static bool inherits(const struct ppe_counters *counters, const struct ppe_event *leader)
{
	struct ppe_attr attr;

	if (!ppe_find_term(leader->written->terms, PPE_TERM_INHERIT) &&
	    !ppe_find_term(leader->written->terms, PPE_TERM_NO_INHERIT))
		return counters->options.flags & PPE_OPEN_INHERIT;
	ppe_build_attr(leader, &attr);
	return attr.inherit;
}

static int open_member(struct ppe_counters *counters, const struct ppe_kernel_group *group,
		       size_t member, int pid, const struct ppe_opened *opened)
{
	size_t index = group->members.items[member];
	const struct ppe_event *event = event_at(counters, index);
	struct ppe_count *count = &counters->counts[index];
	bool seeks_precision = event->modifiers.letters & PPE_MOD_PRECISE_MAX;
	struct ppe_attr attr;
	int fd;

	ppe_build_attr(event, &attr);
	attr.inherit = pid >= 0 && inherits(counters, event_at(counters, group->members.items[0]));
	if (opened == group->opened.items)
		count->precise_ip = seeks_precision ? PPE_MAX_PRECISE : attr.precise_ip;
	for (;; count->precise_ip--) {
		attr.precise_ip = count->precise_ip;
		fd = open_attr(counters, &attr, pid, opened->cpu, member ? opened->fds[0] : -1);
		if (!seeks_precision || !count->precise_ip ||
		    (fd != -EOPNOTSUPP && fd != -EINVAL && fd != -ENOENT))
			return fd;
	}
}

static void close_kernel_group(struct ppe_counters *counters, struct ppe_kernel_group *group)
{
	for (size_t i = 0; i < group->opened.count; i++)
		for (size_t j = group->members.count; j--;)
			if (group->opened.items[i].fds[j] >= 0)
				counters->syscalls.close(counters->syscalls.context,
							 group->opened.items[i].fds[j]);
	group->opened.count = 0;
}

/* A member's group fd is its leader's on this same CPU, so the two can never be mismatched. */
static struct failure open_on_cpu(struct ppe_counters *counters, struct ppe_kernel_group *group,
				  int pid, int cpu)
{
	struct ppe_opened *opened,
		fresh = { cpu, ppe_alloc(&counters->arena, group->members.count * sizeof(int)) };

	memset(fresh.fds, -1, group->members.count * sizeof(int));
	PPE_PUSH(&counters->arena, &group->opened, fresh);
	opened = &group->opened.items[group->opened.count - 1];
	for (size_t i = 0; i < group->members.count; i++) {
		int fd = open_member(counters, group, i, pid, opened);

		if (fd < 0)
			return (struct failure){ -fd, group->members.items[i], cpu, NULL };
		opened->fds[i] = fd;
	}
	return (struct failure){ 0 };
}

static struct failure open_clocks(struct ppe_counters *counters,
				  const struct ppe_kernel_group *group)
{
	for (int cpu = -1; (cpu = ppe_cpuset_next(group->timed_cpus, cpu)) >= 0;) {
		struct ppe_attr attr = { .type = PPE_TYPE_SOFTWARE,
					 .size = sizeof(attr),
					 .config = PPE_SW_DUMMY,
					 .exclude_kernel = 1,
					 .exclude_hv = 1 };
		int fd = counters->clock_fds[cpu];

		attr.inherit = !!(counters->options.flags & PPE_OPEN_INHERIT);
		if (fd < 0)
			fd = open_attr(counters, &attr, (int)counters->options.pid, cpu, -1);
		if (fd < 0)
			return (struct failure){ -fd, group->members.items[0], cpu, NULL };
		counters->clock_fds[cpu] = fd;
	}
	return (struct failure){ 0 };
}

static struct target choose_target(struct ppe_counters *counters, struct ppe_kernel_group *group)
{
	const struct ppe_event *principal = event_at(counters, group->members.items[0]);
	uint64_t flags = counters->options.flags;
	const struct ppe_cpuset *cpus;
	bool bound = counters->options.cpus, system_wide;

	for (size_t i = 0; i < group->members.count; i++) {
		const struct ppe_event *event = event_at(counters, group->members.items[i]);

		bound |= event->flags & PPE_EVENT_BIND_TO_CPUS;
		if (!ppe_is_software_context(event->pmu))
			principal = event;
	}
	cpus = ppe_cpuset_intersect(&counters->arena, principal->cpus, counters->cpus);
	bound |= !ppe_cpuset_equal(principal->cpus, principal->pmu->cpus);
	system_wide = flags & PPE_OPEN_SYSTEM_WIDE ||
		      (principal->pmu->kind == PPE_PMU_UNCORE &&
		       flags & (PPE_OPEN_UNCORE_SYSTEM_WIDE | PPE_OPEN_PROBE));
	group->multiplexes = !ppe_is_software_context(principal->pmu);
	group->starts_on_exec = !system_wide && flags & PPE_OPEN_ON_EXEC;
	if (!system_wide && group->multiplexes && !cpus->unknown && !(flags & PPE_OPEN_PROBE) &&
	    (bound || !ppe_cpuset_within(counters->online, cpus)))
		group->timed_cpus = cpus;
	return (struct target){ system_wide ? -1 : (int)counters->options.pid,
				system_wide || bound ? cpus : NULL };
}

static struct failure open_kernel_group(struct ppe_counters *counters,
					struct ppe_kernel_group *group)
{
	struct target target = choose_target(counters, group);
	struct failure failure = { 0 };

	PPE_PUSH(&counters->arena, &counters->kernel_groups, group);
	for (size_t i = 0; i < group->members.count; i++) {
		counters->kernel_group_of[group->members.items[i]] = group;
		counters->counts[group->members.items[i]].system_wide = target.pid < 0;
	}
	if (!target.cpus)
		failure = open_on_cpu(counters, group, target.pid, -1);
	else if (!target.cpus->count)
		failure = (struct failure){ ENODEV, group->members.items[0], -1,
					    "none of the chosen online CPUs is one of its own" };
	for (int cpu = -1;
	     target.cpus && !failure.error && (cpu = ppe_cpuset_next(target.cpus, cpu)) >= 0;)
		failure = open_on_cpu(counters, group, target.pid, cpu);
	if (!failure.error && group->timed_cpus)
		failure = open_clocks(counters, group);
	/* Breakpoints do not multiplex, so whether one opens depends on those before it. */
	if (failure.error ||
	    (counters->options.flags & PPE_OPEN_PROBE &&
	     event_at(counters, group->members.items[0])->type != PPE_TYPE_BREAKPOINT))
		close_kernel_group(counters, group);
	return failure;
}

static const char *explain(struct ppe_counters *counters, struct failure failure)
{
	const struct ppe_event *event = event_at(counters, failure.event);
	const struct ppe_diagnostic *verdict = event->verdict ? &event->verdict->public : NULL;
	const char *name = ppe_name_of(event);
	const char *why = failure.why ? failure.why : strerror(failure.error);
	struct ppe_arena *arena = &counters->arena;

	if (!failure.why && verdict && verdict->error_number == failure.error)
		why = verdict->message;
	else if (failure.error == EINVAL && event->pmu->kind == PPE_PMU_UNCORE &&
		 !counters->counts[failure.event].system_wide)
		why = "this PMU cannot follow a task; count it system-wide";
	else if (failure.error == EACCES || failure.error == EPERM)
		why = "not permitted; see kernel.perf_event_paranoid, and any seccomp or security policy";
	else if (failure.error == EMFILE)
		why = "too many open files; each event takes one for each CPU (ulimit -n)";
	return ppe_escaped(
		arena,
		ppe_sprintf(arena, "cannot open '%s' on %s%s: %s: %s", ppe_clipped(arena, name),
			    event->pmu->name,
			    failure.cpu < 0 ? "" : ppe_sprintf(arena, ", CPU %d", failure.cpu),
			    ppe_name_of_errno(failure.error) ? ppe_name_of_errno(failure.error) :
							       "error",
			    why));
}

static void give_up(struct ppe_counters *counters, const struct ppe_kernel_group *group,
		    struct failure failure)
{
	const char *message = explain(counters, failure);

	/* Choosing CPUs is a way to leave other core types out, not a mistake. */
	if (!(counters->options.flags & (PPE_OPEN_KEEP_GOING | PPE_OPEN_PROBE)) && !failure.why)
		ppe_raise(counters->arena.trap, failure.error, "%s", message);
	for (size_t i = 0; i < group->members.count; i++) {
		counters->counts[group->members.items[i]].error_number = failure.error;
		counters->counts[group->members.items[i]].failure = message;
	}
}

/* Metrics stay with slots, without which they would not open at all. */
static void open_apart(struct ppe_counters *counters, const struct ppe_kernel_group *whole)
{
	PPE_VECTOR(struct ppe_kernel_group *) pieces = { 0 };

	for (size_t i = 0; i < whole->members.count; i++) {
		size_t index = whole->members.items[i];
		bool stays = i && event_at(counters, index)->flags & PPE_EVENT_TOPDOWN_METRIC;

		if (!stays)
			PPE_PUSH(&counters->arena, &pieces,
				 PPE_NEW(&counters->arena, struct ppe_kernel_group));
		PPE_PUSH(&counters->arena, &pieces.items[stays ? 0 : pieces.count - 1]->members,
			 index);
		counters->counts[index].left_weak_group = i && !stays;
	}
	for (size_t i = 0; i < pieces.count; i++) {
		struct failure failure = open_kernel_group(counters, pieces.items[i]);

		if (failure.error)
			give_up(counters, pieces.items[i], failure);
	}
}

static void open_group(struct ppe_counters *counters, struct ppe_group events)
{
	struct ppe_kernel_group *group = PPE_NEW(&counters->arena, struct ppe_kernel_group);
	struct failure failure;
	bool weak = false;

	for (size_t i = 0; i < events.count; i++) {
		const struct ppe_event *event = events.events[i];
		size_t index = event->leader + i;

		weak |= event->modifiers.letters & PPE_MOD_WEAK;
		if (event->pmu->kind != PPE_PMU_TOOL) {
			PPE_PUSH(&counters->arena, &group->members, index);
		} else if (event->config[0] != TOOL_DURATION &&
			   !(counters->options.flags & PPE_OPEN_PROBE)) {
			counters->counts[index].error_number = EOPNOTSUPP;
			counters->counts[index].failure =
				"this is a value of the perf tool, not of the kernel";
		}
	}
	if (!group->members.count)
		return;
	failure = open_kernel_group(counters, group);
	if (failure.error == EINVAL && weak && failure.event != group->members.items[0])
		open_apart(counters, group);
	else if (failure.error)
		give_up(counters, group, failure);
}

static void prepare(struct ppe_counters *counters)
{
	struct ppe_arena *arena = &counters->arena;
	const struct ppe_call call = { counters->job->call.machine, arena };
	size_t count = counters->job->events.count, clock_count;
	const char *problem = NULL;

	counters->cpus = counters->online = ppe_online_cpus(&call);
	if (counters->options.cpus) {
		counters->cpus = ppe_cpuset_parse(arena, counters->options.cpus, &problem);
		if (!counters->cpus)
			ppe_raise(arena->trap, EINVAL, "'%s' is %s", counters->options.cpus,
				  problem);
		if (!counters->cpus->count || !ppe_cpuset_within(counters->cpus, counters->online))
			ppe_raise(arena->trap, EINVAL, "CPUs '%s' are not among those online, %s",
				  counters->options.cpus, counters->online->text);
	}
	clock_count = counters->online->count ?
			      counters->online->ranges[counters->online->count - 1].last + 1 :
			      PPE_MAX_CPUS;
	counters->clock_times = PPE_NEW_ARRAY(arena, uint64_t, clock_count);
	counters->clock_fds =
		memset(ppe_alloc(arena, clock_count * sizeof(int)), -1, clock_count * sizeof(int));
	counters->clock_count = clock_count;
	counters->counts = PPE_NEW_ARRAY(arena, struct ppe_count, count);
	counters->kernel_group_of = PPE_NEW_ARRAY(arena, struct ppe_kernel_group *, count);
	counters->buffer = PPE_NEW_ARRAY(arena, uint64_t, count + 4);
}

void ppe_open_all(struct ppe_counters *counters)
{
	struct ppe_group group = { 0 };

	prepare(counters);
	while (ppe_next_group(&counters->job->events, &group))
		open_group(counters, group);
	if (counters->options.flags & PPE_OPEN_PROBE)
		ppe_close_all(counters);
}

void ppe_close_all(struct ppe_counters *counters)
{
	for (size_t i = 0; i < counters->kernel_groups.count; i++)
		close_kernel_group(counters, counters->kernel_groups.items[i]);
	for (size_t cpu = 0; cpu < counters->clock_count; cpu++) {
		if (counters->clock_fds[cpu] >= 0)
			counters->syscalls.close(counters->syscalls.context,
						 counters->clock_fds[cpu]);
		counters->clock_fds[cpu] = -1;
	}
}

int ppe_descriptor_of(const struct ppe_counters *counters, size_t index, int cpu)
{
	const struct ppe_kernel_group *group =
		index < counters->job->events.count ? counters->kernel_group_of[index] : NULL;

	for (size_t i = 0; group && i < group->opened.count; i++)
		for (size_t j = 0; group->opened.items[i].cpu == cpu && j < group->members.count;
		     j++)
			if (group->members.items[j] == index)
				return group->opened.items[i].fds[j];
	return -ENOENT;
}
