/* Prints counts: for a person, as JSON, or in the columns of `perf stat -x`. */
#include "cli/cli.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct count_row {
	const struct ppe_event *event;
	const struct ppe_count *count;
	double value;
};

static struct count_row row_at(const struct counted *counted, size_t index)
{
	struct count_row row = { ppe_result_event(counted->result, index),
				 ppe_counters_count(counted->counters, index), 0 };

	row.value = row.count->estimate * ppe_event_scale(row.event);
	return row;
}

/* By event, as ppe_metric_value() takes them. */
static double *estimates_of(const struct counted *counted)
{
	double *counts = must(calloc(ppe_result_event_count(counted->result), sizeof(*counts)));

	ppe_counters_estimates(counted->counters, counts);
	return counts;
}

struct csv {
	FILE *stream;
	const char *separator;
	const struct counted *counted;
};

/* perf quotes nothing. A spreadsheet would split a name at its comma, or run it as a formula. */
static void print_field(const struct csv *csv, const char *text, bool is_from_user)
{
	char *safe = escaped(text, 0);
	bool quoted = strstr(safe, csv->separator) || strchr(safe, '"');

	fputs(quoted ? "\"" : "", csv->stream);
	fputs(is_from_user && *safe && strchr("=+-@", *safe) ? "'" : "", csv->stream);
	for (const char *c = safe; *c; c++)
		fprintf(csv->stream, *c == '"' ? "\"%c" : "%c", *c);
	fputs(quoted ? "\"" : "", csv->stream);
	free(safe);
}

enum { VALUE, UNIT, EVENT, CGROUP, RUN_TIME, PERCENT_RUNNING, METRIC_VALUE, METRIC_UNIT, COLUMNS };

/* Releases the fields. */
static void print_columns(const struct csv *csv, char *fields[COLUMNS])
{
	if (csv->counted->has_intervals)
		fprintf(csv->stream, "%.9f%s", csv->counted->interval_end, csv->separator);
	for (int i = 0; i < COLUMNS; i++) {
		const char *text = i == CGROUP ? csv->counted->cgroup : fields[i] ? fields[i] : "";

		if (!text)
			continue;
		fputs(i ? csv->separator : "", csv->stream);
		print_field(csv, text, i == UNIT || i == EVENT || i == CGROUP || i == METRIC_UNIT);
		free(fields[i]);
	}
	fputc('\n', csv->stream);
}

static void print_sum(const struct csv *csv, const struct ppe_total sum, char *name)
{
	const struct ppe_event *event = ppe_result_event(csv->counted->result, sum.events[0]);
	char *fields[COLUMNS] = { [EVENT] = name };

	fields[VALUE] =
		!sum.is_open ? format_text("<not supported>") :
		!sum.counted ? format_text("<not counted>") :
			       format_text("%.*f", ppe_event_scale(event) == 1 ? 0 : 2, sum.value);
	fields[UNIT] = format_text("%s", ppe_event_unit(event));
	fields[RUN_TIME] = format_text("%" PRIu64, sum.time_running);
	/*
	 * As in perf, 100 with no count means that nothing was missed, and 0 that the task ran
	 * elsewhere.
	 */
	fields[PERCENT_RUNNING] = format_text(
		"%.2f", sum.time_enabled ?
				100.0 * (double)sum.time_running / (double)sum.time_enabled :
			!sum.counted && ppe_event_flags(event) & PPE_EVENT_OWN_CPUS ? 0 :
										      100);
	print_columns(csv, fields);
}

/* As perf does, this adds up the instances of an uncore PMU, and keeps types of core apart. */
static void print_total_rows(const struct csv *csv, const struct ppe_total *total)
{
	const struct ppe_result *result = csv->counted->result;
	const struct ppe_event *first = ppe_result_event(result, total->events[0]);

	if (total->event_count == 1 || ppe_pmu_kind(ppe_event_pmu(first)) != PPE_PMU_CORE) {
		print_sum(csv, *total, format_text("%s", ppe_event_name(first)));
		return;
	}
	for (size_t i = 0; i < total->event_count; i++) {
		const struct count_row row = row_at(csv->counted, total->events[i]);
		const struct ppe_total part = { .events = &total->events[i],
						.value = row.value,
						.time_enabled = row.count->time_enabled,
						.time_running = row.count->time_running,
						.is_open = !row.count->error_number,
						.counted = row.count->counted };

		print_sum(csv, part,
			  format_text("%s/%s/", ppe_pmu_name(ppe_event_pmu(row.event)),
				      ppe_event_name(first)));
	}
}

static void print_metric_rows(const struct csv *csv)
{
	double *counts = estimates_of(csv->counted), value;
	const struct ppe_metric *metric, *first = ppe_result_metric(csv->counted->result, 0);
	bool names_pmus = false;

	for (size_t i = 0; (metric = ppe_result_metric(csv->counted->result, i)); i++)
		names_pmus |= strcmp(metric->pmu, first->pmu) != 0;
	for (size_t i = 0; (metric = ppe_result_metric(csv->counted->result, i)); i++) {
		char *fields[COLUMNS] = { 0 };

		fields[METRIC_VALUE] = ppe_metric_value(metric, counts, &value) ?
					       format_text("%.3f", value) :
					       format_text("nan");
		fields[METRIC_UNIT] = format_text("%s%s%s", metric->unit, *metric->unit ? "  " : "",
						  metric->name);
		if (names_pmus && *metric->pmu)
			extend_text(&fields[METRIC_UNIT], " [%s]", metric->pmu);
		print_columns(csv, fields);
	}
	free(counts);
}

static void print_counts_csv(FILE *stream, const struct counted *counted)
{
	const char *separator = counted->separator;
	const struct csv csv = { stream, strcmp(separator, "\\t") ? separator : "\t", counted };
	const struct ppe_total *total;

	for (size_t i = 0; (total = ppe_counters_total(counted->counters, i)); i++)
		print_total_rows(&csv, total);
	print_metric_rows(&csv);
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

static void print_row(FILE *stream, const struct count_row *row, bool alone)
{
	const struct ppe_count *count = row->count;

	print_value(stream, row->event, row->value,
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
	const struct ppe_count *count = row->count;

	return json_pack("{so ss so so sI sI sb sb sb so*}", "pmu",
			 json_text(ppe_pmu_name(ppe_event_pmu(row->event))), "cpus",
			 ppe_event_cpus(row->event), "value",
			 count->counted ? json_real(row->value) : json_null(), "raw",
			 json_hex(count->raw), "time_enabled", (json_int_t)count->time_enabled,
			 "time_running", (json_int_t)count->time_running, "system_wide",
			 count->system_wide, "may_lack_threads", count->may_lack_threads,
			 "may_be_filtered", count->may_be_filtered, "error",
			 json_text(count->failure));
}

static void report_total(FILE *stream, const struct counted *counted, const struct ppe_total *total,
			 json_t *json)
{
	const struct ppe_event *event = ppe_result_event(counted->result, total->events[0]);
	json_t *parts = json ? must(json_array()) : NULL;

	if (json) {
		json_add(json,
			 json_pack("{so so so sf so}", "name", json_text(ppe_event_name(event)),
				   "value", total->counted ? json_real(total->value) : json_null(),
				   "unit", json_text(ppe_event_unit(event)), "scale",
				   ppe_event_scale(event), "pmus", parts));
	} else if (total->event_count > 1) {
		print_value(stream, event, total->value, total->counted ? NULL : "<not counted>");
		say(stream, "%s\n", ppe_event_name(event));
	}
	for (size_t i = 0; i < total->event_count; i++) {
		const struct count_row row = row_at(counted, total->events[i]);

		if (json)
			json_add(parts, row_json(&row));
		else
			print_row(stream, &row, total->event_count == 1);
	}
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

/* Returns whether every event is open, but for those that the choice of CPUs leaves out. */
static bool report_events(FILE *stream, const struct counted *counted, json_t *counts)
{
	const struct ppe_total *total;
	const struct ppe_count *count;
	bool all_open = true;

	for (size_t i = 0; (total = ppe_counters_total(counted->counters, i)); i++)
		report_total(stream, counted, total, counts);
	for (size_t i = 0; (count = ppe_counters_count(counted->counters, i)); i++)
		all_open &= !count->error_number || count->error_number == ENODEV;
	return all_open;
}

static void print_counts_json(FILE *stream, const struct counted *counted)
{
	const struct settings *settings = counted->settings;
	json_t *counts = must(json_array());
	bool ok = report_events(stream, counted, counts) && ppe_result_ok(counted->result) &&
		  !counted->read_failed;
	json_t *answer = must(json_pack("{sb}", "ok", ok));

	if (counted->has_intervals)
		json_put(answer, "interval", json_real(counted->interval_end));
	if (counted->is_last)
		json_put(answer, "exit_status", json_integer(counted->exit_status));
	json_put(answer, "counts", counts);
	if (settings->metrics.count)
		report_metrics(stream, counted, answer);
	if (counted->is_last) {
		json_put(answer, "text", json_text(ppe_result_text(counted->result)));
		json_put(answer, "diagnostics", diagnostics_json(settings, counted->result));
		json_put(answer, "assumed", assumed_json(counted->result));
	}
	print_json(stream, answer);
	fputc('\n', stream);
}

static void print_counts_text(FILE *stream, const struct counted *counted)
{
	const struct settings *settings = counted->settings;

	if (counted->has_intervals)
		fprintf(stream, "# until %.3f s\n", counted->interval_end);
	if (!settings->metrics.count || settings->verbose || settings->texts.count ||
	    settings->from)
		report_events(stream, counted, NULL);
	if (settings->metrics.count)
		report_metrics(stream, counted, NULL);
}

static void point_out_zeros(const struct counted *counted)
{
	const struct ppe_count *count;
	char *names = NULL;

	for (size_t i = 0; (count = ppe_counters_count(counted->counters, i)); i++)
		if (count->may_be_filtered)
			extend_text(&names, "%s%s", names ? ", " : "",
				    ppe_event_name(ppe_result_event(counted->result, i)));
	if (names)
		complain(
			"%s ran and read exactly 0; this is a guest, and its hypervisor may filter such events",
			names);
	free(names);
}

void print_counts(FILE *stream, const struct counted *counted)
{
	if (counted->settings->json)
		print_counts_json(stream, counted);
	else if (counted->separator)
		print_counts_csv(stream, counted);
	else
		print_counts_text(stream, counted);
	if (counted->is_last && !counted->settings->json)
		point_out_zeros(counted);
}
