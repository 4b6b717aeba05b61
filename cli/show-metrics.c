#include "cli/show-metrics.h"

#include "cli/show.h"
#include "cli/terminal.h"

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

void print_metrics(const struct settings *settings, const struct ppe_result *result)
{
	const struct ppe_metric *metric;

	for (size_t i = 0;
	     ppe_result_event_count(result) && (metric = ppe_result_metric(result, i)); i++) {
		set_style(stdout, "1");
		say(stdout, "%s", metric->name);
		set_style(stdout, "0");
		say(stdout, "%s%s%s%s\n", *metric->pmu ? " on " : "", metric->pmu,
		    *metric->unit ? ", in " : "", metric->unit);
		if (metric->description)
			print_line(4, format_text("%s", metric->description));
		if (settings->verbose && metric->long_description)
			print_line(4, format_text("%s", metric->long_description));
		print_line(4, metric->scale == 1 ? format_text("formula: %s", metric->formula) :
						   format_text("formula, times %g: %s",
							       metric->scale, metric->formula));
		if (metric->threshold)
			print_line(4, format_text("threshold: %s", metric->threshold));
		if (metric->unavailable)
			print_line(4, format_text("left out: %s", metric->unavailable));
		print_event_names(result, metric);
	}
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
