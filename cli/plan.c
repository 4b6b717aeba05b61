/* A plan's metrics and groups, for a person and as JSON. */
#include "cli/cli.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void print_event_names(const struct ppe_result *result, const struct ppe_metric *metric)
{
	char *line = NULL;

	for (size_t i = 0; i < metric->event_count; i++) {
		const struct ppe_placement *placement =
			ppe_result_placement(result, metric->events[i]);

		if (!placement->instance)
			extend_text(&line, "%s %s", line ? "," : "events:",
				    ppe_event_name(ppe_result_event(result, metric->events[i])));
	}
	if (line)
		print_line(4, line);
}

static void print_formula(const struct settings *settings, const struct ppe_result *result,
			  const struct ppe_metric *metric)
{
	if (metric->description)
		print_line(4, format_text("%s", metric->description));
	if (settings->verbose && metric->long_description)
		print_line(4, format_text("%s", metric->long_description));
	print_line(4, metric->scale == 1 ?
			      format_text("formula: %s", metric->formula) :
			      format_text("formula, times %g: %s", metric->scale, metric->formula));
	if (metric->threshold)
		print_line(4, format_text("threshold: %s", metric->threshold));
	print_event_names(result, metric);
}

const char *gist_of(const char *description)
{
	static const char *const openings[] = { "This metric represents ",
						"This category represents ", "This metric is the ",
						"This metric " };

	for (size_t i = 0; description && i < COUNT_OF(openings); i++)
		if (!strncmp(description, openings[i], strlen(openings[i])))
			return description + strlen(openings[i]);
	return description;
}

void print_metrics(const struct settings *settings, const struct ppe_result *result)
{
	const struct ppe_metric *metric, *first = ppe_result_metric(result, 0);
	struct table table = { 0 };
	bool has_one_name = true;

	if (!first || !ppe_result_event_count(result))
		return;
	for (size_t i = 0; (metric = ppe_result_metric(result, i)); i++)
		has_one_name &= !strcmp(metric->name, first->name);
	add_heading(&table, (const char *[]){ "metric", "PMU", "unit",
					      has_one_name || settings->verbose ? NULL : "measures",
					      NULL });
	for (size_t i = 0; (metric = ppe_result_metric(result, i)); i++)
		add_row(&table,
			(struct table_row){
				.cells = { format_text("%*s%s", 2 * (int)metric->depth, "",
						       metric->name),
					   format_text("%s", metric->pmu),
					   format_text("%s", metric->unit),
					   metric->unavailable ? format_text("left out: %s",
									     metric->unavailable) :
								 format_text("%s", "") },
				.styles = { STYLE_NAME },
				.tail = has_one_name || settings->verbose || metric->unavailable ?
						NULL :
						gist_of(metric->description) });
	for (size_t i = 0; i < table.count; i++) {
		print_table_row(&table, i);
		if (i && (has_one_name || settings->verbose))
			print_formula(settings, result, ppe_result_metric(result, i - 1));
	}
	free_table(&table);
	putchar('\n');
}

static const double *counts_for(const struct metric_counts *counts, const struct ppe_metric *metric)
{
	if (counts && counts->reading)
		ppe_result_counts(counts->reading, metric, counts->by_event);
	return counts ? counts->by_event : NULL;
}

/* Why it has no value. */
static char *reason_for(const struct ppe_result *result, const struct ppe_metric *metric,
			const double *counts)
{
	if (metric->unavailable)
		return format_text("this machine cannot have it");
	if (metric->missing_literal)
		return format_text("it needs #%s", metric->missing_literal);
	for (size_t i = 0; i < metric->event_count; i++)
		if (isnan(counts[metric->events[i]]))
			return format_text(
				"%s was not counted",
				ppe_event_name(ppe_result_event(result, metric->events[i])));
	return format_text("the formula has no value for these counts");
}

static int decimals_for(const struct ppe_metric *metric, double value)
{
	return value >= 1e5 || value <= -1e5 ? 0 : *metric->unit == '%' ? 1 : 3;
}

/* Returns whether it is marked. */
static bool print_value(FILE *stream, const struct ppe_result *result,
			const struct ppe_metric *metric, const double *counts, int name_width)
{
	const int indent = 2 + 2 * (int)metric->depth;
	bool passes = ppe_metric_threshold(metric, counts) == PPE_THRESHOLD_PASSED;
	double value;

	say(stream, "%*s%-*s ", indent, "", name_width - indent, metric->name);
	if (!ppe_metric_value(metric, counts, &value)) {
		char *reason = reason_for(result, metric, counts);

		say(stream, "%13s: %s\n", "not available", reason);
		free(reason);
		return false;
	}
	set_style(stream, passes ? "1;31" : "0");
	say(stream, "%13.*f%s%s%s", decimals_for(metric, value), value, *metric->unit ? " " : "",
	    metric->unit, passes ? "  <==" : "");
	set_style(stream, "0");
	fputc('\n', stream);
	return passes;
}

void print_metric_values(FILE *stream, const struct ppe_result *result,
			 const struct metric_counts *counts)
{
	enum { WIDEST_NAME = 56 };
	const struct ppe_metric *metric;
	const char *pmu = NULL;
	bool has_mark = false;
	size_t width = 0;

	for (size_t i = 0; (metric = ppe_result_metric(result, i)); i++) {
		size_t own = 2 + 2 * metric->depth + strlen(metric->name);

		width = own > width && own <= WIDEST_NAME ? own : width;
	}
	for (size_t i = 0; (metric = ppe_result_metric(result, i)); i++) {
		if (!metric->depth && (!pmu || strcmp(pmu, metric->pmu) != 0)) {
			pmu = metric->pmu;
			say(stream, "%s:\n", *pmu ? pmu : "metrics");
		}
		has_mark |=
			print_value(stream, result, metric, counts_for(counts, metric), (int)width);
	}
	if (has_mark)
		fputs("<== marks a metric that is past its threshold\n", stream);
}

static json_t *metric_json(const struct ppe_metric *metric, const double *counts)
{
	json_t *events = must(json_array());
	json_t *object = must(json_pack(
		"{so so so so sf so so* so* so* so* so* sI sb so* so*}", "name",
		json_text(metric->name), "pmu", json_text(metric->pmu), "unit",
		json_text(metric->unit), "events", events, "scale", metric->scale, "formula",
		json_text(metric->formula), "threshold", json_text(metric->threshold), "groups",
		json_text(metric->groups), "description", json_text(metric->description),
		"long_description", json_text(metric->long_description), "parent",
		json_text(metric->parent ? metric->parent->name : NULL), "depth",
		(json_int_t)metric->depth, "split", metric->is_split, "missing_literal",
		json_text(metric->missing_literal), "reason", json_text(metric->unavailable)));
	enum ppe_threshold threshold;
	double value;

	for (size_t i = 0; i < metric->event_count; i++)
		json_add(events, json_integer((json_int_t)metric->events[i]));
	if (!counts || metric->unavailable)
		return object;
	json_put(object, "value",
		 ppe_metric_value(metric, counts, &value) ? json_number(value) : json_null());
	threshold = ppe_metric_threshold(metric, counts);
	json_put(object, "past_threshold",
		 threshold == PPE_THRESHOLD_UNKNOWN ?
			 json_null() :
			 json_boolean(threshold == PPE_THRESHOLD_PASSED));
	return object;
}

void put_metrics(json_t *object, const struct ppe_result *result,
		 const struct metric_counts *counts)
{
	json_t *available = must(json_array()), *unavailable = must(json_array());
	const struct ppe_metric *metric;

	for (size_t i = 0; (metric = ppe_result_metric(result, i)); i++)
		json_add(metric->unavailable ? unavailable : available,
			 metric_json(metric, counts_for(counts, metric)));
	json_put(object, "metrics", available);
	json_put(object, "unavailable_metrics", unavailable);
}

/* An event's place in the order in which the JSON has a plan. */
struct row {
	size_t pmu, index;
	const struct ppe_placement *placement;
};

static int compare_rows(const void *left, const void *right)
{
	const struct row *a = left, *b = right;

	if (a->pmu != b->pmu)
		return a->pmu < b->pmu ? -1 : 1;
	return (a->index > b->index) - (a->index < b->index);
}

/* Core PMUs come first. It ends with a row that has no placement. */
static struct row *sorted_rows(const struct ppe_result *result)
{
	size_t count = ppe_result_event_count(result), pmu = 0;
	struct row *rows = must(calloc(count + 1, sizeof(*rows)));

	for (size_t i = 0; i < count; i++) {
		const struct ppe_placement *placement = ppe_result_placement(result, i);

		if (ppe_result_planned_pmu(result, pmu) != placement->pmu)
			for (pmu = 0; ppe_result_planned_pmu(result, pmu) != placement->pmu;)
				pmu++;
		rows[i] = (struct row){
			pmu + (ppe_pmu_kind(placement->pmu->first) == PPE_PMU_CORE ? 0 : count), i,
			placement
		};
	}
	qsort(rows, count, sizeof(*rows), compare_rows);
	return rows;
}

static bool starts_pmu(const struct row *rows, size_t at)
{
	return !at || rows[at].pmu != rows[at - 1].pmu;
}

static bool starts_group(const struct row *rows, size_t at)
{
	return starts_pmu(rows, at) || rows[at].placement->group != rows[at - 1].placement->group;
}

void print_plan(const struct ppe_result *result)
{
	const struct ppe_planned_pmu *pmu;

	for (size_t i = 0; (pmu = ppe_result_planned_pmu(result, i)); i++) {
		const enum ppe_pmu_kind kind = ppe_pmu_kind(pmu->first);

		if (kind == PPE_PMU_TOOL || kind == PPE_PMU_SOFTWARE)
			continue;
		if (pmu->groups == pmu->lower_bound)
			say(stdout, "%s: %zu group%s, which is the lower bound\n", pmu->name,
			    pmu->groups, pmu->groups == 1 ? "" : "s");
		else
			say(stdout, "%s: %zu groups; the lower bound is %zu\n", pmu->name,
			    pmu->groups, pmu->lower_bound);
	}
}

static json_t *plan_json(const struct ppe_result *result)
{
	json_t *pmus = must(json_array()), *groups = NULL, *events = NULL, *counters = NULL;
	struct row *rows = sorted_rows(result);

	for (size_t i = 0; rows[i].placement; i++) {
		const struct ppe_placement *placement = rows[i].placement;
		const struct ppe_planned_pmu *pmu = placement->pmu;

		if (starts_pmu(rows, i))
			json_add(pmus, json_pack("{so sI sI so}", "pmu", json_text(pmu->name),
						 "instances", (json_int_t)pmu->instances,
						 "lower_bound", (json_int_t)pmu->lower_bound,
						 "groups", groups = json_array()));
		if (starts_group(rows, i))
			json_add(groups,
				 json_pack("{so so so}", "share", json_number(placement->share),
					   "events", events = json_array(), "counters",
					   counters = json_array()));
		json_add(events, json_integer((json_int_t)rows[i].index));
		json_add(counters,
			 *placement->counter ? json_text(placement->counter) : json_null());
	}
	free(rows);
	return pmus;
}

void put_plan(json_t *object, const struct ppe_result *result)
{
	if (!ppe_result_is_plan(result))
		return;
	json_put(object, "plan", plan_json(result));
	if (given.metrics.count || given.command == &perf_command)
		put_metrics(object, result, NULL);
}
