#include "cli/count-rows.h"

#include "cli/terminal.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { USER_TIME = 2, SYSTEM_TIME = 3 };

static struct count_row row_at(const struct counted *counted, size_t index)
{
	struct count_row row = { .event = ppe_result_event(counted->result, index),
				 .count = *ppe_counters_count(counted->counters, index),
				 .index = index };
	uint64_t config = ppe_event_config(row.event, 0);
	struct timeval time;

	if (ppe_pmu_kind(ppe_event_pmu(row.event)) != PPE_PMU_TOOL || !row.count.error_number ||
	    !counted->usage || (config != USER_TIME && config != SYSTEM_TIME))
		return row;
	time = config == USER_TIME ? counted->usage->ru_utime : counted->usage->ru_stime;
	row.count = (struct ppe_count){ .raw = time.tv_sec * 1000000000ULL + time.tv_usec * 1000ULL,
					.counted = true };
	row.count.estimate = (double)row.count.raw;
	return row;
}

/* Zero for the copies of one written event. A tracepoint glob's matches differ by name. */
static int compare_origin(const struct count_row *a, const struct count_row *b)
{
	size_t x = ppe_event_start(a->event), y = ppe_event_start(b->event);
	bool added = ppe_event_flags(a->event) & PPE_EVENT_ADDED;

	if (x != y)
		return x < y ? -1 : 1;
	if (added != !!(ppe_event_flags(b->event) & PPE_EVENT_ADDED))
		return added ? -1 : 1;
	return strcmp(ppe_event_name(a->event), ppe_event_name(b->event));
}

static int compare_rows(const void *left, const void *right)
{
	const struct count_row *a = left, *b = right;
	int order = compare_origin(a, b);

	return order ? order : (a->index > b->index) - (a->index < b->index);
}

struct count_row *sorted_rows(const struct counted *counted)
{
	size_t total = ppe_result_event_count(counted->result);
	struct count_row *rows = must(calloc(total, sizeof(*rows)));

	for (size_t i = 0; i < total; i++)
		rows[i] = row_at(counted, i);
	qsort(rows, total, sizeof(*rows), compare_rows);
	return rows;
}

/* A plan may put one tracepoint into several groups, under its one name. Each counts it whole. */
static bool is_second_copy(const struct count_row *rows, size_t at)
{
	return ppe_event_pmu(rows[at].event) == ppe_event_pmu(rows->event) &&
	       !strcmp(ppe_event_cpus(rows[at].event), ppe_event_cpus(rows->event));
}

size_t count_copies(const struct count_row *rows, size_t count)
{
	size_t copies = 1;

	while (copies < count && !compare_origin(rows, &rows[copies]) &&
	       !is_second_copy(rows, copies))
		copies++;
	return copies;
}

double value_of_row(const struct count_row *row)
{
	return row->count.estimate * ppe_event_scale(row->event);
}

bool is_left_out(const struct count_row *row)
{
	return row->count.error_number == ENODEV;
}

struct count_sum sum_of_rows(const struct count_row *rows, size_t count)
{
	struct count_sum sum = { 0 };
	uint64_t time_without_count = 0;
	bool has_failed = false;

	for (size_t i = 0; i < count; i++) {
		const struct ppe_count *part = &rows[i].count;

		sum.value += value_of_row(&rows[i]);
		sum.time_enabled += part->time_enabled;
		sum.time_running += part->time_running;
		sum.is_open |= !part->error_number;
		sum.counted |= part->counted;
		has_failed |= part->failure && !is_left_out(&rows[i]);
		time_without_count += part->counted ? 0 : part->time_enabled;
	}
	/* A type of core that the task hardly visited adds nothing. One where it starved would. */
	sum.counted &= !has_failed && time_without_count <= sum.time_enabled / 100;
	return sum;
}

/* The library cannot know the workload's user and system time. */
double *estimates_of(const struct counted *counted)
{
	size_t total = ppe_result_event_count(counted->result);
	double *counts = must(calloc(total, sizeof(*counts)));

	ppe_counters_estimates(counted->counters, counts);
	for (size_t i = 0; i < total; i++) {
		const struct count_row row = row_at(counted, i);

		if (ppe_pmu_kind(ppe_event_pmu(row.event)) == PPE_PMU_TOOL && row.count.counted)
			counts[i] = row.count.estimate;
	}
	return counts;
}
