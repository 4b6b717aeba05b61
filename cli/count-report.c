#include "cli/count-report.h"

#include "cli/count-csv.h"
#include "cli/json-answer.h"
#include "cli/show-metrics.h"
#include "cli/terminal.h"

#include <stdlib.h>

static void print_value(FILE *stream, const struct ppe_event *event, double value,
			const char *instead)
{
	if (instead)
		fprintf(stream, "%18s", instead);
	else
		fprintf(stream, "%18.*f", ppe_event_scale(event) == 1 ? 0 : 2, value);
	say(stream, " %-6s ", ppe_event_unit(event));
}

static void print_row(FILE *stream, const struct count_row *row, bool alone)
{
	const struct ppe_count *count = &row->count;

	print_value(stream, row->event, value_of_row(row),
		    count->error_number ? "<not opened>" :
		    count->counted	? NULL :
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

static json_t *row_json(const struct count_row *row)
{
	const struct ppe_count *count = &row->count;

	return json_pack("{so ss so so sI sI sb sb so*}", "pmu",
			 json_text(ppe_pmu_name(ppe_event_pmu(row->event))), "cpus",
			 ppe_event_cpus(row->event), "value",
			 count->counted ? json_real(value_of_row(row)) : json_null(), "raw",
			 json_hex(count->raw), "time_enabled", (json_int_t)count->time_enabled,
			 "time_running", (json_int_t)count->time_running, "system_wide",
			 count->system_wide, "may_lack_threads", count->may_lack_threads, "error",
			 json_text(count->failure));
}

static void report_event(FILE *stream, const struct count_row *rows, size_t count, json_t *json)
{
	json_t *parts = json ? must(json_array()) : NULL;
	const struct count_sum sum = sum_of_rows(rows, count);

	for (size_t i = 0; json && i < count; i++)
		json_add(parts, row_json(&rows[i]));
	if (json) {
		json_add(json, json_pack("{so so so sf so}", "name",
					 json_text(ppe_event_name(rows->event)), "value",
					 sum.counted ? json_real(sum.value) : json_null(), "unit",
					 json_text(ppe_event_unit(rows->event)), "scale",
					 ppe_event_scale(rows->event), "pmus", parts));
		return;
	}
	if (count > 1) {
		print_value(stream, rows->event, sum.value, sum.counted ? NULL : "<not counted>");
		say(stream, "%s\n", ppe_event_name(rows->event));
	}
	for (size_t i = 0; i < count; i++)
		print_row(stream, &rows[i], count == 1);
}

static void report_metrics(FILE *stream, const struct counted *counted, json_t *answer)
{
	double *counts = estimates_of(counted);
	json_t *names = answer ? must(json_array()) : NULL;

	if (answer) {
		put_metrics(answer, counted->result, &(struct metric_counts){ .by_event = counts });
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
		print_metric_values(stream, counted->result,
				    &(struct metric_counts){ .by_event = counts });
	}
	free(counts);
}

/* Returns whether every event is open. */
static bool report_events(FILE *stream, const struct counted *counted, json_t *counts)
{
	size_t total = ppe_result_event_count(counted->result);
	struct count_row *rows = sorted_rows(counted);
	bool all_open = true;

	for (size_t first = 0, copies; first < total; first += copies) {
		copies = count_copies(rows + first, total - first);
		report_event(stream, rows + first, copies, counts);
	}
	for (size_t i = 0; i < total; i++)
		all_open &= !rows[i].count.error_number || is_left_out(&rows[i]);
	free(rows);
	return all_open;
}

static void print_counts_json(FILE *stream, const struct counted *counted)
{
	const struct settings *settings = counted->settings;
	json_t *counts = must(json_array());
	bool ok = report_events(stream, counted, counts) && ppe_result_ok(counted->result) &&
		  !counted->read_failed;
	json_t *answer = must(json_pack("{sb}", "ok", ok));

	if (settings->interval)
		json_put(answer, "interval", json_real(counted->interval_end));
	if (counted->is_last)
		json_put(answer, "exit_status", json_integer(counted->exit_status));
	json_put(answer, "counts", counts);
	if (settings->metrics.count)
		report_metrics(stream, counted, answer);
	if (counted->is_last) {
		json_put(answer, "text", json_text(ppe_result_text(counted->result)));
		json_put(answer, "diagnostics", diagnostics_json(settings, counted->result));
	}
	print_json(stream, answer);
	fputc('\n', stream);
}

static void print_counts_text(FILE *stream, const struct counted *counted)
{
	const struct settings *settings = counted->settings;

	if (settings->interval)
		fprintf(stream, "# until %.3f s\n", counted->interval_end);
	if (!settings->metrics.count || settings->verbose || settings->texts.count ||
	    settings->from)
		report_events(stream, counted, NULL);
	if (settings->metrics.count)
		report_metrics(stream, counted, NULL);
}

void print_counts(FILE *stream, const struct counted *counted)
{
	if (counted->settings->json)
		print_counts_json(stream, counted);
	else if (counted->settings->separator)
		print_counts_csv(stream, counted);
	else
		print_counts_text(stream, counted);
}
