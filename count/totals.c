/* Makes each event's count from the readings of its tasks and CPUs. */
#include "count/counters.h"

#include <errno.h>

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
	/*
	 * On a CPU or task where the event never got a counter, it is taken to count as it did
	 * elsewhere.
	 */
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
		/*
		 * An incomplete group gets no count, since a part of the sum would pass for the
		 * whole.
		 */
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
		if (event->pmu->kind != PPE_PMU_TOOL || counters->options.flags & PPE_OPEN_PROBE)
			continue;
		if (counters->has_task_times &&
		    (event->config[0] == PPE_USER_TIME || event->config[0] == PPE_SYSTEM_TIME)) {
			const uint64_t time = counters->task_times[event->config[0]];

			*count = (struct ppe_count){ .raw = time,
						     .estimate = (double)time,
						     .time_enabled = elapsed,
						     .time_running = elapsed };
		} else if (!count->error_number) {
			take_tool_time(counters, event->config[0], count, elapsed);
		}
	}
	for (size_t i = 0; i < counters->kernel_groups.count; i++)
		if (counters->kernel_groups.items[i]->opened.count)
			add_up_group(counters, counters->kernel_groups.items[i], elapsed);
	/* For the root cgroup, the kernel counts and keeps no time. */
	for (size_t i = 0; i < counters->evlist->events.count; i++) {
		struct ppe_count *count = &counters->counts[i];

		count->counted = count->time_running || count->raw;
		count->may_be_filtered =
			counters->is_in_guest && count->counted && !count->raw &&
			counters->evlist->events.items[i]->pmu->kind == PPE_PMU_CORE;
	}
}

struct row {
	const struct ppe_event *event;
	size_t index;
};

/* Zero for the copies of one written event. A tracepoint glob's matches differ by name. */
static int compare_origin(const struct ppe_event *a, const struct ppe_event *b)
{
	const uint32_t x = ppe_event_span(a).start, y = ppe_event_span(b).start;

	if (x != y)
		return x < y ? -1 : 1;
	if ((a->flags ^ b->flags) & PPE_EVENT_ADDED)
		return a->flags & PPE_EVENT_ADDED ? -1 : 1;
	return strcmp(ppe_name_of(a), ppe_name_of(b));
}

static int compare_rows(const void *left, const void *right)
{
	const struct row *a = left, *b = right;
	int order = compare_origin(a->event, b->event);

	return order ? order : (a->index > b->index) - (a->index < b->index);
}

/* A plan may put one tracepoint into several groups, under its one name. Each counts it whole. */
static bool is_part_of_total(const struct ppe_event *first, const struct ppe_event *event)
{
	return !compare_origin(first, event) &&
	       (event->pmu != first->pmu || !ppe_cpuset_equal(event->cpus, first->cpus));
}

void ppe_find_totals(struct ppe_counters *counters)
{
	const struct ppe_events *events = &counters->evlist->events;
	struct row *rows = PPE_NEW_ARRAY(&counters->arena, struct row, events->count);
	size_t *indexes = PPE_NEW_ARRAY(&counters->arena, size_t, events->count);

	for (size_t i = 0; i < events->count; i++)
		rows[i] = (struct row){ events->items[i], i };
	ppe_sort(rows, events->count, sizeof(*rows), compare_rows);
	for (size_t i = 0, first = 0; i < events->count; i++) {
		indexes[i] = rows[i].index;
		if (!i || !is_part_of_total(rows[first].event, rows[i].event)) {
			first = i;
			PPE_PUSH(&counters->arena, &counters->totals,
				 ((struct ppe_total){ .events = &indexes[i] }));
		}
		counters->totals.items[counters->totals.count - 1].event_count++;
	}
}

void ppe_update_total(const struct ppe_counters *counters, struct ppe_total *total)
{
	uint64_t time_without_count = 0;
	bool has_failed = false;

	*total = (struct ppe_total){ .events = total->events, .event_count = total->event_count };
	for (size_t i = 0; i < total->event_count; i++) {
		const struct ppe_count *part = &counters->counts[total->events[i]];
		const struct ppe_event *event = counters->evlist->events.items[total->events[i]];

		total->value += part->estimate * ppe_scale_of(event->definition);
		total->time_enabled += part->time_enabled;
		total->time_running += part->time_running;
		total->is_open |= !part->error_number;
		total->counted |= part->counted;
		/* ENODEV says that the choice of CPUs has left it out. */
		has_failed |= part->failure && part->error_number != ENODEV;
		time_without_count += part->counted ? 0 : part->time_enabled;
	}
	/* A type of core that the task hardly visited adds nothing. One where it starved would. */
	total->counted &= !has_failed && time_without_count <= total->time_enabled / 100;
}
