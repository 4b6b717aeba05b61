#include "cli/count-csv.h"

#include "cli/terminal.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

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
	const struct settings *settings = csv->counted->settings;

	if (settings->interval)
		fprintf(csv->stream, "%.9f%s", csv->counted->interval_end, csv->separator);
	for (int i = 0; i < COLUMNS; i++) {
		const char *text = i == CGROUP ? settings->cgroup : fields[i] ? fields[i] : "";

		if (!text)
			continue;
		fputs(i ? csv->separator : "", csv->stream);
		print_field(csv, text, i == UNIT || i == EVENT || i == CGROUP || i == METRIC_UNIT);
		free(fields[i]);
	}
	fputc('\n', csv->stream);
}

static void print_sum(const struct csv *csv, const struct count_row *rows, size_t count, char *name)
{
	const struct count_sum sum = sum_of_rows(rows, count);
	char *fields[COLUMNS] = { [EVENT] = name };

	fields[VALUE] =
		!sum.is_open ?
			format_text("<not supported>") :
		!sum.counted ?
			format_text("<not counted>") :
			format_text("%.*f", ppe_event_scale(rows->event) == 1 ? 0 : 2, sum.value);
	fields[UNIT] = format_text("%s", ppe_event_unit(rows->event));
	fields[RUN_TIME] = format_text("%" PRIu64, sum.time_running);
	/* As in perf, 100 with no count means that nothing was missed, and 0 that the task ran
	 * elsewhere. */
	fields[PERCENT_RUNNING] = format_text(
		"%.2f", sum.time_enabled ?
				100.0 * (double)sum.time_running / (double)sum.time_enabled :
			!sum.counted && ppe_event_flags(rows->event) & PPE_EVENT_OWN_CPUS ? 0 :
											    100);
	print_columns(csv, fields);
}

/* As perf does, this adds up the instances of an uncore PMU, and keeps types of core apart. */
static void print_event(const struct csv *csv, const struct count_row *rows, size_t count)
{
	const char *name = ppe_event_name(rows->event);

	if (count == 1 || ppe_pmu_kind(ppe_event_pmu(rows->event)) != PPE_PMU_CORE) {
		print_sum(csv, rows, count, format_text("%s", name));
		return;
	}
	for (size_t i = 0; i < count; i++)
		print_sum(csv, &rows[i], 1,
			  format_text("%s/%s/", ppe_pmu_name(ppe_event_pmu(rows[i].event)), name));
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

void print_counts_csv(FILE *stream, const struct counted *counted)
{
	const char *separator = counted->settings->separator;
	const struct csv csv = { stream, strcmp(separator, "\\t") ? separator : "\t", counted };
	size_t total = ppe_result_event_count(counted->result);
	struct count_row *rows = sorted_rows(counted);

	for (size_t first = 0, copies; first < total; first += copies) {
		copies = count_copies(rows + first, total - first);
		print_event(&csv, rows + first, copies);
	}
	free(rows);
	print_metric_rows(&csv);
}
