/*
 * There are two kinds of clock.
 *
 * A CPU clock is a dummy on one CPU, or on any. It serves the groups that are opened for each CPU,
 * and pinned groups. It is switched inside the groups' window, so it never runs longer than they
 * do.
 *
 * A PMU clock serves the groups that follow a task on one type of core. It is a pinned dummy with a
 * disabled member of that PMU: the kernel schedules it with the PMU, and it takes no counter. It is
 * switched outside the window. If each type of core has one group, the groups' running times add up
 * to their enabled time unless another user of the PMU interferes. The PMU clocks then run free,
 * and are read only to say on which cores time is missing.
 *
 * In Linux 7.3, sync_child_event() takes an exiting child's times before they are updated, so an
 * event that is not running then loses enabled time. An inherited group therefore takes that time
 * from the CPU clock for any CPU, which always runs.
 */
#include "count/counters.h"

/* Events are switched and read a moment apart, which is no multiplexing. */
static bool is_clearly_more(uint64_t time, uint64_t than)
{
	return time - time / 100 > than;
}

static uint64_t less(uint64_t time, uint64_t by)
{
	return time > by ? time - by : 0;
}

static struct ppe_kernel_group *new_clock(struct ppe_counters *counters,
					  const struct ppe_kernel_group *group,
					  const struct ppe_pmu *pmu)
{
	const struct ppe_attr *like = &group->members.items[group->principal].attr,
			      *leader = &group->members.items[0].attr;
	struct ppe_kernel_group *clock = PPE_NEW(&counters->arena, struct ppe_kernel_group);
	struct ppe_kernel_member member = { PPE_NO_EVENT,
					    { .type = PPE_TYPE_SOFTWARE,
					      .size = sizeof(member.attr),
					      .config = PPE_SW_DUMMY,
					      .inherit = leader->inherit,
					      .inherit_thread = leader->inherit_thread,
					      .remove_on_exec = leader->remove_on_exec,
					      .pinned = pmu != NULL,
					      .exclude_kernel = 1,
					      .exclude_hv = 1 } };

	ppe_complete_attr(counters, clock, true, &member.attr);
	PPE_PUSH(&counters->arena, &clock->members, member);
	PPE_PUSH(&counters->arena, pmu ? &counters->pmu_clocks : &counters->cpu_clocks, clock);
	if (!pmu)
		return clock;
	/*
	 * Drivers differ in the exclude bits that they take, so the member copies those of an event
	 * that has opened.
	 */
	member.attr.exclude_kernel = like->exclude_kernel;
	member.attr.exclude_hv = like->exclude_hv;
	member.attr.exclude_guest = like->exclude_guest;
	member.attr.type = pmu->type;
	member.attr.config = member.attr.pinned = member.attr.enable_on_exec = 0;
	PPE_PUSH(&counters->arena, &clock->members, member);
	return clock;
}

/* `pmu` is NULL for a CPU clock. Groups share their clocks. */
static struct ppe_open_failure open_clock(struct ppe_counters *counters,
					  const struct ppe_kernel_group *group,
					  const struct ppe_pmu *pmu, int cpu,
					  struct ppe_kernel_group **clock)
{
	const struct ppe_key key = { (uintptr_t)pmu, cpu, group->members.items[0].attr.inherit };
	void **known = ppe_map_at(&counters->arena, &counters->known_clocks, key);
	struct ppe_open_failure failure = { 0 };

	if (!*known)
		*known = new_clock(counters, group, pmu);
	*clock = *known;
	if (!(*clock)->opened.count)
		failure = ppe_open_on_cpu(counters, *clock, cpu);
	if (failure.error)
		ppe_close_kernel_group(counters, *clock);
	failure.member = 0;
	return failure;
}

static struct ppe_open_failure add_cpu_clock(struct ppe_counters *counters,
					     struct ppe_kernel_group *group, int cpu)
{
	struct ppe_kernel_group *clock;
	const struct ppe_open_failure failure = open_clock(counters, group, NULL, cpu, &clock);

	PPE_PUSH(&counters->arena, &group->cpu_clocks, clock);
	return failure;
}

static bool is_pinned_anywhere(const struct ppe_kernel_group *group)
{
	return !group->cpus && group->members.items[0].attr.pinned;
}

struct ppe_open_failure ppe_open_clocks(struct ppe_counters *counters,
					struct ppe_kernel_group *group)
{
	const struct ppe_pmu *pmu = ppe_member_event(counters, group, group->principal)->pmu;
	const struct ppe_attr *leader = &group->members.items[0].attr;
	const struct ppe_cpuset *cpus = group->eligible_cpus;
	struct ppe_open_failure failure = { 0 };

	if (group->target != PPE_FOR_TASKS || !group->multiplexes || cpus->unknown ||
	    counters->options.flags & PPE_OPEN_PROBE)
		return failure;
	if (!group->cpus && (leader->inherit || leader->pinned))
		failure = open_clock(counters, group, NULL, -1, &group->enabled_clock);
	if (failure.error)
		return failure;
	if (ppe_cpuset_within(counters->online, cpus))
		return group->cpus ? add_cpu_clock(counters, group, -1) : failure;
	/* See ppe_pinned_group_stopped(). A PMU clock cannot run beside an exclusive group. */
	if (is_pinned_anywhere(group) &&
	    (!leader->inherit || leader->exclusive || pmu->kind != PPE_PMU_CORE))
		return failure;
	if (!group->cpus && pmu->kind == PPE_PMU_CORE)
		return open_clock(counters, group, pmu, -1, &group->pmu_clock);
	for (int cpu = -1; !failure.error && (cpu = ppe_cpuset_next(cpus, cpu)) >= 0;)
		failure = add_cpu_clock(counters, group, cpu);
	return failure;
}

void ppe_choose_clock_mode(struct ppe_counters *counters)
{
	const struct ppe_cpuset *covered = NULL;
	const struct ppe_kernel_group *first = NULL;

	for (size_t i = 0; i < counters->kernel_groups.count; i++) {
		const struct ppe_kernel_group *group = counters->kernel_groups.items[i];

		if (!group->pmu_clock || !group->opened.count)
			continue;
		if (is_pinned_anywhere(group))
			return;
		if (first &&
		    (ppe_cpuset_overlaps(covered, group->eligible_cpus) ||
		     group->members.items[0].attr.inherit != first->members.items[0].attr.inherit))
			return;
		covered =
			first ? ppe_cpuset_union(&counters->arena, covered, group->eligible_cpus) :
				group->eligible_cpus;
		first = first ? first : group;
	}
	counters->pmu_clocks_run_free = first && ppe_cpuset_within(counters->online, covered);
}

/* Of this interval. */
struct times {
	uint64_t enabled, running;
};

static struct times times_of(const struct ppe_kernel_group *group)
{
	struct times times = { 0 };

	for (size_t i = 0; i < group->opened.count; i++) {
		const struct ppe_opened *opened = &group->opened.items[i];

		times.enabled += opened->latest.enabled - opened->earlier.enabled;
		times.running += opened->latest.running - opened->earlier.running;
	}
	return times;
}

uint64_t ppe_enabled_time(const struct ppe_kernel_group *group)
{
	const uint64_t own = times_of(group).enabled,
		       whole = group->enabled_clock ? times_of(group->enabled_clock).running : 0;

	return is_clearly_more(whole, own) ? whole : own;
}

static uint64_t running_since_open(const struct ppe_kernel_group *group)
{
	uint64_t time = 0;

	for (size_t i = 0; i < group->opened.count; i++)
		time += group->opened.items[i].latest.running;
	return time;
}

/* With free-running clocks: when no group ran, and what the clocks saw and no group counted. */
struct missing_time {
	uint64_t in_window, uncounted;
};

static struct missing_time missing_time(const struct ppe_counters *counters)
{
	uint64_t enabled = UINT64_MAX, running = 0, uncounted = 0;

	for (size_t i = 0; i < counters->kernel_groups.count; i++) {
		const struct ppe_kernel_group *group = counters->kernel_groups.items[i];
		uint64_t own;

		if (!group->pmu_clock || !group->opened.count)
			continue;
		own = ppe_enabled_time(group);
		enabled = own < enabled ? own : enabled;
		running += times_of(group).running;
		uncounted += less(group->uncounted, group->uncounted_earlier);
	}
	return (struct missing_time){ is_clearly_more(enabled, running) ? enabled - running : 0,
				      uncounted };
}

bool ppe_needs_pmu_clocks(const struct ppe_counters *counters)
{
	return !counters->pmu_clocks_run_free || missing_time(counters).in_window;
}

void ppe_note_pmu_clocks(struct ppe_counters *counters)
{
	for (size_t i = 0; i < counters->kernel_groups.count; i++) {
		struct ppe_kernel_group *group = counters->kernel_groups.items[i];

		if (group->pmu_clock)
			group->uncounted = less(running_since_open(group->pmu_clock),
						running_since_open(group));
	}
}

static uint64_t share_of_missing_time(const struct ppe_counters *counters,
				      const struct ppe_kernel_group *group)
{
	const struct missing_time missing = missing_time(counters);

	/* If the clocks have stopped too, any core may be where the time went. */
	if (!missing.in_window || !missing.uncounted)
		return missing.in_window;
	return (uint64_t)((double)missing.in_window *
			  (double)less(group->uncounted, group->uncounted_earlier) /
			  (double)missing.uncounted);
}

static uint64_t time_on_cpu_clocks(const struct ppe_kernel_group *group)
{
	uint64_t time = 0;

	for (size_t i = 0; i < group->cpu_clocks.count; i++)
		time += times_of(group->cpu_clocks.items[i]).running;
	return time;
}

uint64_t ppe_eligible_time(const struct ppe_counters *counters,
			   const struct ppe_kernel_group *group)
{
	const struct times own = times_of(group);
	uint64_t time = time_on_cpu_clocks(group);

	if (is_pinned_anywhere(group))
		return own.running;
	if (group->pmu_clock && counters->pmu_clocks_run_free)
		return own.running + share_of_missing_time(counters, group);
	if (group->pmu_clock) {
		const struct times clock = times_of(group->pmu_clock);

		time = less(ppe_enabled_time(group), clock.enabled - clock.running);
		time = clock.running < time ? clock.running : time;
	}
	return is_clearly_more(time, own.running) ? time : own.running;
}

bool ppe_pinned_group_stopped(const struct ppe_kernel_group *group)
{
	const struct times own = times_of(group);

	/* A child that exits on another type of core can lose enabled time without stopping. */
	return is_pinned_anywhere(group) && ppe_enabled_time(group) > own.enabled &&
	       (!group->pmu_clock ||
		is_clearly_more(times_of(group->pmu_clock).running, own.running));
}
