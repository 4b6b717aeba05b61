#include "cli/list-metrics.h"

#include "cli/finish.h"
#include "cli/input.h"
#include "cli/request.h"
#include "cli/show-metrics.h"
#include "cli/show.h"
#include "cli/terminal.h"

#include <string.h>

static void print_heading(const char *heading)
{
	set_style(stdout, "1");
	say(stdout, "%s", heading);
	set_style(stdout, "0");
	putchar('\n');
}

static void print_listed(const struct settings *settings, const struct ppe_metric *metric)
{
	say(stdout, "  %s%s%s\n", metric->name, *metric->unit ? ", in " : "", metric->unit);
	if (metric->description)
		print_line(6, format_text("%s", metric->description));
	if (metric->groups)
		print_line(6, format_text("groups: %s", metric->groups));
	if (metric->unavailable)
		print_line(6, format_text("not on this machine: %s", metric->unavailable));
	if (!settings->verbose)
		return;
	if (metric->long_description)
		print_line(6, format_text("%s", metric->long_description));
	print_line(6, format_text("formula: %s", metric->formula));
	if (metric->threshold)
		print_line(6, format_text("threshold: %s", metric->threshold));
}

static void print_text(const struct settings *settings, const struct ppe_result *result)
{
	const struct ppe_metric_group *group;
	const struct ppe_metric *metric;
	const char *pmu = NULL;

	for (size_t i = 0; (metric = ppe_result_metric(result, i)); i++) {
		if (!metric->depth && (!pmu || strcmp(pmu, metric->pmu) != 0)) {
			pmu = metric->pmu;
			print_heading(*pmu ? pmu : "any PMU");
		}
		print_listed(settings, metric);
	}
	for (size_t i = 0; (group = ppe_result_metric_group(result, i)); i++) {
		if (!i)
			print_heading("groups of these metrics");
		print_line(2, format_text("%s (%zu)%s%s", group->name, group->metrics,
					  group->description ? ": " : "",
					  group->description ? group->description : ""));
	}
}

static void print_once(json_t *printed, const char *name)
{
	if (json_object_get(printed, name))
		return;
	json_put(printed, name, json_true());
	say(stdout, "%s\n", name);
}

/* Those that -M takes on this machine. */
static void print_names(const struct ppe_result *result)
{
	json_t *printed = must(json_object());
	const struct ppe_metric_group *group;
	const struct ppe_metric *metric;

	for (size_t i = 0; (metric = ppe_result_metric(result, i)); i++)
		if (!metric->unavailable)
			print_once(printed, metric->name);
	for (size_t i = 0; (group = ppe_result_metric_group(result, i)); i++)
		print_once(printed, group->name);
	json_decref(printed);
}

static json_t *list_json(const struct ppe_result *result)
{
	json_t *more = must(json_object()), *groups = must(json_array());
	const struct ppe_metric_group *group;

	put_metrics(more, result, NULL);
	for (size_t i = 0; (group = ppe_result_metric_group(result, i)); i++)
		json_add(groups, json_pack("{so so* sI}", "name", json_text(group->name),
					   "description", json_text(group->description), "metrics",
					   (json_int_t)group->metrics));
	json_put(more, "metric_groups", groups);
	return more;
}

int list_metrics(const struct settings *settings, struct ppe_machine *machine,
		 const struct ppe_list_options *options)
{
	struct plan_request request = read_plan_request(settings);
	struct ppe_result *result;
	struct ppe_error error;

	or_die(ppe_list_metrics(machine, options, &request.options, &result, &error), &error);
	free_plan_request(&request);
	if (!settings->json && settings->names_only)
		print_names(result);
	else if (!settings->json)
		print_text(settings, result);
	return finish_command(settings, machine, result, settings->json ? list_json(result) : NULL);
}
