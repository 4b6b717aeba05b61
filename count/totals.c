#include "count/totals.h"

#include "count/clocks.h"

static double scaled(double value, uint64_t enabled, uint64_t running)
{
	return running && enabled > running ? value * (double)enabled / (double)running : value;
}

static const char *why_unread(const struct ppe_kernel_group *group)
{
	return group->unread ? group->unread : group->unread_earlier;
}

/* Why the group's readings are only a part of what it should have counted, or NULL. */
static const char *why_incomplete(const struct ppe_counters *counters,
				  const struct ppe_kernel_group *group)
{
	const char *why = why_unread(group);

	for (size_t i = 0; !why && i < group->cpu_clocks.count; i++)
		why = why_unread(group->cpu_clocks.items[i]);
	if (!why && group->enabled_clock)
		why = why_unread(group->enabled_clock);
	if (!why && group->pmu_clock && why_unread(group->pmu_clock))
		why = "the time on this type of core is not known; an exclusive group may hold the PMU";
	if (!why && ppe_pinned_group_stopped(group))
		why = PPE_PINNED_GROUP_STOPPED;
	if (group->target == PPE_FOR_TASKS && ppe_exec_dropped_events(&counters->exec_watch))
		why = "the kernel drops a task's events when it executes a program that is set-user-ID, has file capabilities or cannot be read; count it as the program's owner, or count whole CPUs";
	return why;
}

static void add_up_member(const struct ppe_counters *counters, const struct ppe_kernel_group *group,
			  size_t member)
{
	bool is_level = ppe_member_event(counters, group, member)->flags & PPE_EVENT_SNAPSHOT;
	struct ppe_count *count = ppe_member_count(counters, group, member);
	uint64_t enabled_where_run = 0;

	for (size_t i = 0; i < group->opened.count; i++) {
		const struct ppe_reading *latest = &group->opened.items[i].latest,
					 *earlier = &group->opened.items[i].earlier;
		uint64_t value = latest->values[member] - (is_level ? 0 : earlier->values[member]);
		uint64_t enabled = latest->enabled - earlier->enabled,
			 running = latest->running - earlier->running;

		count->raw += value;
		count->estimate += scaled((double)value, enabled, running);
		count->time_enabled += enabled;
		count->time_running += running;
		enabled_where_run += running ? enabled : 0;
	}
	/* Where it never had its turn, it would have counted much as it did elsewhere. */
	count->estimate = scaled(count->estimate, count->time_enabled, enabled_where_run);
	if (group->multiplexes && !group->cpu_clocks.count && !group->pmu_clock &&
	    !(group->enabled_clock && group->members.items[0].attr.pinned)) {
		const uint64_t enabled = ppe_enabled_time(group);

		count->estimate = scaled(count->estimate, enabled, count->time_enabled);
		count->time_enabled = enabled;
		return;
	}
	count->time_enabled = ppe_eligible_time(counters, group);
	count->estimate = scaled((double)count->raw, count->time_enabled, count->time_running);
}

static void add_up_group(const struct ppe_counters *counters, const struct ppe_kernel_group *group,
			 uint64_t elapsed)
{
	const char *incomplete = why_incomplete(counters, group);

	for (size_t i = 0; i < group->members.count; i++) {
		struct ppe_count *count = ppe_member_count(counters, group, i);

		count->failure = incomplete;
		/* A part of the sum would pass for the whole. */
		if (incomplete)
			count->time_enabled = elapsed ? elapsed : 1;
		else
			add_up_member(counters, group, i);
		if (count->time_running && !count->raw &&
		    ppe_member_event(counters, group, i)->flags & PPE_EVENT_STAYS_ZERO) {
			count->failure = "the kernel opens this event, and never counts it";
			count->time_running = 0;
		}
	}
}

static void take_tool_time(const struct ppe_counters *counters, uint64_t which,
			   struct ppe_count *count, uint64_t elapsed)
{
	count->time_enabled = elapsed;
	if (which != PPE_DURATION_TIME && counters->tool_times.lacks_cpus) {
		count->failure = "/proc/stat did not give the time of every CPU";
		return;
	}
	count->time_running = elapsed;
	count->raw = ppe_tool_time(&counters->tool_times, which);
	count->estimate = (double)count->raw;
}

void ppe_add_up_counts(struct ppe_counters *counters)
{
	uint64_t elapsed = ppe_tool_time(&counters->tool_times, PPE_DURATION_TIME);

	for (size_t i = 0; i < counters->evlist->events.count; i++) {
		const struct ppe_event *event = counters->evlist->events.items[i];
		struct ppe_count *count = &counters->counts[i];

		count->raw = count->time_enabled = count->time_running = 0;
		count->estimate = 0;
		if (event->pmu->kind == PPE_PMU_TOOL && !count->error_number &&
		    !(counters->options.flags & PPE_OPEN_PROBE))
			take_tool_time(counters, event->config[0], count, elapsed);
	}
	for (size_t i = 0; i < counters->kernel_groups.count; i++)
		if (counters->kernel_groups.items[i]->opened.count)
			add_up_group(counters, counters->kernel_groups.items[i], elapsed);
	/* For the root cgroup, the kernel counts and keeps no time. */
	for (size_t i = 0; i < counters->evlist->events.count; i++)
		counters->counts[i].counted =
			counters->counts[i].time_running || counters->counts[i].raw;
}
