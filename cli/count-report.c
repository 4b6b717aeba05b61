#include "cli/count-report.h"

#include "cli/json.h"
#include "cli/show-metrics.h"
#include "cli/terminal.h"

#include <stdlib.h>
#include <string.h>

enum { USER_TIME = 2, SYSTEM_TIME = 3 };

struct row {
	const struct ppe_event *event;
	struct ppe_count count;
	size_t index;
};

static struct row row_at(const struct counted *counted, size_t index)
{
	struct row row = { ppe_result_event(counted->result, index),
			   *ppe_counters_count(counted->counters, index), index };
	uint64_t config = ppe_event_config(row.event, 0);

	if (ppe_pmu_kind(ppe_event_pmu(row.event)) == PPE_PMU_TOOL &&
	    (config == USER_TIME || config == SYSTEM_TIME)) {
		struct timeval time =
			config == USER_TIME ? counted->usage.ru_utime : counted->usage.ru_stime;

		row.count = (struct ppe_count){ .raw = time.tv_sec * 1000000000ULL +
						       time.tv_usec * 1000ULL };
		row.count.estimate = (double)row.count.raw;
	}
	return row;
}

/* Zero for the copies of one written event. A tracepoint glob's matches differ by name. */
static int compare_origin(const struct row *a, const struct row *b)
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
	const struct row *a = left, *b = right;
	int order = compare_origin(a, b);

	return order ? order : (a->index > b->index) - (a->index < b->index);
}

static bool is_counted(const struct ppe_count *count)
{
	return !count->error_number && (count->time_running || !count->time_enabled);
}

static double value_of(const struct row *row)
{
	return row->count.estimate * ppe_event_scale(row->event);
}

static void print_value(FILE *stream, const struct ppe_event *event, double value,
			const char *instead)
{
	if (instead)
		fprintf(stream, "%18s", instead);
	else
		fprintf(stream, "%18.*f", ppe_event_scale(event) == 1 ? 0 : 2, value);
	say(stream, " %-6s ", ppe_event_unit(event));
}

static void print_row(FILE *stream, const struct row *row, bool alone)
{
	const struct ppe_count *count = &row->count;

	print_value(stream, row->event, value_of(row),
		    count->error_number ? "<not opened>" :
		    is_counted(count)	? NULL :
					  "<not counted>");
	if (alone)
		say(stream, "%s", ppe_event_name(row->event));
	else
		say(stream, "  %s, CPUs %s", ppe_pmu_name(ppe_event_pmu(row->event)),
		    ppe_event_cpus(row->event));
	if (count->time_running && count->time_running < count->time_enabled)
		fprintf(stream, "  (scaled up from %.1f%% of the time)",
			100.0 * (double)count->time_running / (double)count->time_enabled);
	if (count->system_wide && ppe_pmu_kind(ppe_event_pmu(row->event)) == PPE_PMU_UNCORE)
		fputs("  (system-wide)", stream);
	fputc('\n', stream);
	if (count->failure) {
		fputs("    ", stream);
		say_wrapped(stream, 4, 4, count->failure);
	}
}

static json_t *row_json(const struct row *row)
{
	const struct ppe_count *count = &row->count;

	return json_pack("{so ss so so sI sI sb so*}", "pmu",
			 json_text(ppe_pmu_name(ppe_event_pmu(row->event))), "cpus",
			 ppe_event_cpus(row->event), "value",
			 is_counted(count) ? json_real(value_of(row)) : json_null(), "raw",
			 json_hex(count->raw), "time_enabled", (json_int_t)count->time_enabled,
			 "time_running", (json_int_t)count->time_running, "system_wide",
			 count->system_wide, "error", json_text(count->failure));
}

static void report_event(FILE *stream, const struct row *rows, size_t count, json_t *json)
{
	json_t *parts = json ? must(json_array()) : NULL;
	size_t with_value = 0;
	double sum = 0;

	for (size_t i = 0; i < count; i++) {
		sum += value_of(&rows[i]);
		with_value += is_counted(&rows[i].count);
		if (json)
			json_add(parts, row_json(&rows[i]));
	}
	if (json) {
		json_add(json, json_pack("{so so so sf so}", "name",
					 json_text(ppe_event_name(rows->event)), "value",
					 with_value ? json_real(sum) : json_null(), "unit",
					 json_text(ppe_event_unit(rows->event)), "scale",
					 ppe_event_scale(rows->event), "pmus", parts));
		return;
	}
	if (count > 1) {
		print_value(stream, rows->event, sum, with_value ? NULL : "<not counted>");
		say(stream, "%s\n", ppe_event_name(rows->event));
	}
	for (size_t i = 0; i < count; i++)
		print_row(stream, &rows[i], count == 1);
}

/* The library cannot know the workload's user and system time. */
static double *estimates_of(const struct counted *counted)
{
	size_t total = ppe_result_event_count(counted->result);
	double *counts = must(calloc(total, sizeof(*counts)));

	ppe_counters_estimates(counted->counters, counts);
	for (size_t i = 0; i < total; i++) {
		const struct row row = row_at(counted, i);

		if (ppe_pmu_kind(ppe_event_pmu(row.event)) == PPE_PMU_TOOL &&
		    !row.count.error_number)
			counts[i] = row.count.estimate;
	}
	return counts;
}

static void report_metrics(FILE *stream, const struct counted *counted, json_t *answer)
{
	double *counts = estimates_of(counted);
	json_t *names = answer ? must(json_array()) : NULL;

	if (answer) {
		put_metrics(answer, counted->result, counts);
		/* The metrics' `events` are indexes into this. */
		for (size_t i = 0; i < ppe_result_event_count(counted->result); i++) {
			const struct ppe_event *event = ppe_result_event(counted->result, i);

			json_add(names, json_pack("{so so sI so}", "name",
						  json_text(ppe_event_name(event)), "pmu",
						  json_text(ppe_pmu_name(ppe_event_pmu(event))),
						  "leader", (json_int_t)ppe_event_leader(event),
						  "count", json_number(counts[i])));
		}
		json_put(answer, "events", names);
	} else {
		print_metric_values(stream, counted->result, counts);
	}
	free(counts);
}

static void report_events(FILE *stream, const struct counted *counted, json_t *counts)
{
	size_t total = ppe_result_event_count(counted->result);
	struct row *rows = must(calloc(total, sizeof(*rows)));

	for (size_t i = 0; i < total; i++)
		rows[i] = row_at(counted, i);
	qsort(rows, total, sizeof(*rows), compare_rows);
	for (size_t first = 0, end; first < total; first = end) {
		for (end = first + 1; end < total && !compare_origin(&rows[first], &rows[end]);)
			end++;
		report_event(stream, rows + first, end - first, counts);
	}
	free(rows);
}

void print_counts(FILE *stream, const struct counted *counted, bool as_json)
{
	json_t *counts = as_json ? must(json_array()) : NULL;
	json_t *answer = as_json ? must(json_pack("{sb si so}", "ok", true, "exit_status",
						  counted->exit_status, "counts", counts)) :
				   NULL;

	if (as_json || counted->shows_events)
		report_events(stream, counted, counts);
	if (counted->has_metrics)
		report_metrics(stream, counted, answer);
	if (as_json) {
		print_json(stream, answer);
		fputc('\n', stream);
	}
}
