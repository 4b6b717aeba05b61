#include "count/totals.h"

static double scaled(double value, uint64_t enabled, uint64_t running)
{
	return running && enabled > running ? value * (double)enabled / (double)running : value;
}

static const char *why_unread(const struct ppe_kernel_group *group)
{
	return group->unread ? group->unread : group->unread_earlier;
}

/* How long the group's tasks were where it could count. */
static uint64_t eligible_time(const struct ppe_kernel_group *group)
{
	uint64_t time = 0;

	for (size_t i = 0; i < group->clocks.count; i++) {
		const struct ppe_kernel_group *clock = group->clocks.items[i];

		for (size_t j = 0; j < clock->opened.count; j++)
			time += clock->opened.items[j].latest.running -
				clock->opened.items[j].earlier.running;
	}
	return time;
}

static void add_up_member(const struct ppe_counters *counters, const struct ppe_kernel_group *group,
			  size_t member, uint64_t eligible)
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
	if (group->multiplexes && !group->clocks.count)
		return;
	/* Clocks and counters are switched a moment apart, which is no multiplexing. */
	count->time_enabled =
		eligible - eligible / 100 > count->time_running ? eligible : count->time_running;
	count->estimate = scaled((double)count->raw, count->time_enabled, count->time_running);
}

static void add_up_group(const struct ppe_counters *counters, const struct ppe_kernel_group *group,
			 uint64_t elapsed)
{
	const char *unread = why_unread(group);
	uint64_t eligible = eligible_time(group);

	for (size_t i = 0; !unread && i < group->clocks.count; i++)
		unread = why_unread(group->clocks.items[i]);
	for (size_t i = 0; i < group->members.count; i++) {
		struct ppe_count *count = ppe_member_count(counters, group, i);

		count->failure = unread;
		/* A part of the sum would pass for the whole. */
		if (unread)
			count->time_enabled = elapsed ? elapsed : 1;
		else
			add_up_member(counters, group, i, eligible);
	}
}

void ppe_add_up_counts(struct ppe_counters *counters)
{
	uint64_t elapsed = counters->elapsed_when_read - counters->elapsed_earlier;

	for (size_t i = 0; i < counters->job->events.count; i++) {
		struct ppe_count *count = &counters->counts[i];
		bool is_duration = !counters->kernel_group_of[i] && !count->error_number;

		count->raw = count->time_enabled = count->time_running = is_duration ? elapsed : 0;
		count->estimate = (double)count->raw;
	}
	for (size_t i = 0; i < counters->kernel_groups.count; i++)
		if (counters->kernel_groups.items[i]->opened.count)
			add_up_group(counters, counters->kernel_groups.items[i], elapsed);
	for (size_t i = 0; i < counters->job->events.count; i++) {
		struct ppe_count *count = &counters->counts[i];

		count->counted =
			!count->error_number && (count->time_running || !count->time_enabled);
	}
}
