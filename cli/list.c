/* list: the machine's PMUs and events, or its metrics. */
#include "cli/cli.h"

#include <stdlib.h>
#include <string.h>

/* This command's own options. */
static struct {
	const char *pmu, *search;
	bool names_only, pmus_only, deprecated, lists_metrics, lists_facts;
} own;

static void print_heading(const char *heading)
{
	set_style(stdout, "1");
	say(stdout, "%s", heading);
	set_style(stdout, "0");
	putchar('\n');
}

static void print_metric(const struct settings *settings, const struct ppe_metric *metric)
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

static void print_metric_list(const struct settings *settings, const struct ppe_result *result)
{
	const struct ppe_metric_group *group;
	const struct ppe_metric *metric;
	const char *pmu = NULL;

	for (size_t i = 0; (metric = ppe_result_metric(result, i)); i++) {
		if (!metric->depth && (!pmu || strcmp(pmu, metric->pmu) != 0)) {
			pmu = metric->pmu;
			print_heading(*pmu ? pmu : "any PMU");
		}
		print_metric(settings, metric);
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
static void print_metric_names(const struct ppe_result *result)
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

static json_t *metrics_json(const struct ppe_result *result)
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

static int list_metrics(const struct settings *settings, struct ppe_machine *machine,
			const struct ppe_list_options *options)
{
	struct plan_request request = read_plan_request(settings);
	struct ppe_result *result;
	struct ppe_error error;

	or_die(ppe_list_metrics(machine, options, &request.options, &result, &error), &error);
	free_plan_request(&request);
	if (!settings->json && own.names_only)
		print_metric_names(result);
	else if (!settings->json)
		print_metric_list(settings, result);
	return finish_command(settings, machine, result,
			      settings->json ? metrics_json(result) : NULL);
}

/* As the JSON has them. */
static const char *const kinds[] = { "core", "software", "tracer", "uncore", "hardware", "tool" };

static void print_pmu(const struct ppe_listed_pmu *listed, bool with_fields)
{
	const struct ppe_pmu *pmu = listed->first;
	const char *cpus = *ppe_pmu_cpus(pmu) ? ppe_pmu_cpus(pmu) : "unknown";
	const struct ppe_field *field;
	char *count = listed->instances > 1 ?
			      format_text("%zu instances; the first has", listed->instances) :
			      format_text("type %u,", ppe_pmu_type(pmu));
	char *line =
		format_text("(%s) %s CPUs %s",
			    ppe_pmu_kind(pmu) == PPE_PMU_AUX		? "AUX" :
			    (size_t)ppe_pmu_kind(pmu) < COUNT_OF(kinds) ? kinds[ppe_pmu_kind(pmu)] :
									  "other",
			    count, cpus);
	int column;

	set_style(stdout, "1");
	column = say(stdout, "%s ", listed->name);
	set_style(stdout, "0");
	say_wrapped(stdout, column, 4, line);
	free(line);
	free(count);
	line = NULL;
	for (size_t i = 0; with_fields && !ppe_pmu_field(pmu, i, &field); i++)
		extend_text(&line, "%s %s=%s", line ? "" : "fields:", field->name,
			    field->problem ? "(disabled)" : field->bits);
	if (line)
		print_line(2, line);
}

static void print_details(const struct ppe_event *event)
{
	const char *details = ppe_event_long_description(event),
		   *summary = ppe_event_description(event);
	char *counters = counters_text(event);

	if (details && (!summary || strcmp(details, summary) != 0))
		print_line(6, format_text("%s", details));
	if (ppe_event_topic(event))
		print_line(6, format_text("topic: %s", ppe_event_topic(event)));
	if (*counters)
		print_line(6, format_text("runs on: %s", counters));
	free(counters);
}

static void print_listed(const struct settings *settings, const struct ppe_event *event)
{
	const char *description = ppe_event_description(event), *unit = ppe_event_unit(event);
	char *encoding = encoding_text(event, false);
	int column = say(stdout, "  %-35s ", ppe_event_name(event));
	/* Each instance has a type of its own. */
	char *line =
		format_text("[%s] %s%s%s", ppe_source_name(ppe_event_source(event)),
			    ppe_event_instances(event) > 1 ? strchr(encoding, ' ') + 1 : encoding,
			    *unit ? " in " : "", unit);

	if (column + (int)strlen(line) > 80) {
		printf("\n      ");
		column = 6;
	}
	say_wrapped(stdout, column, 6, line);
	if (description)
		print_line(6, format_text("%s", description));
	if (settings->verbose)
		print_details(event);
	free(line);
	free(encoding);
}

static void print_text(const struct settings *settings, const struct ppe_result *result)
{
	bool filtered = !own.pmus_only && (settings->operands.count || own.search);
	const struct ppe_listed_pmu *listed;
	const struct ppe_event *event;
	size_t at = 0;

	for (size_t i = 0; (listed = ppe_result_pmu(result, i)); i++) {
		event = ppe_result_event(result, at);
		if (own.names_only && own.pmus_only)
			say(stdout, "%s\n", listed->name);
		else if (!own.names_only &&
			 (!filtered || (event && ppe_event_pmu(event) == listed->first)))
			print_pmu(listed, !filtered);
		for (; (event = ppe_result_event(result, at)) &&
		       ppe_event_pmu(event) == listed->first;
		     at++) {
			if (own.names_only)
				say(stdout, "%s\n", ppe_event_name(event));
			else
				print_listed(settings, event);
		}
	}
	if (filtered && !at && ppe_result_ok(result))
		complain("no event matches");
}

static json_t *pmus_json(const struct ppe_result *result)
{
	const struct ppe_listed_pmu *listed;
	json_t *pmus = must(json_array());

	for (size_t i = 0; (listed = ppe_result_pmu(result, i)); i++) {
		json_t *fields = must(json_array());
		const struct ppe_field *field;

		for (size_t j = 0; !ppe_pmu_field(listed->first, j, &field); j++)
			json_add(fields, json_pack("{so so so*}", "name", json_text(field->name),
						   "bits", json_text(field->bits), "problem",
						   json_text(field->problem)));
		json_add(pmus, json_pack("{so sI ss ss sI so}", "name", json_text(listed->name),
					 "type", (json_int_t)ppe_pmu_type(listed->first), "kind",
					 kinds[ppe_pmu_kind(listed->first)], "cpus",
					 ppe_pmu_cpus(listed->first), "instances",
					 (json_int_t)listed->instances, "fields", fields));
	}
	return must(json_pack("{so}", "pmus", pmus));
}

static int list_facts(const struct settings *settings, struct ppe_machine *machine,
		      struct ppe_result *result)
{
	if (settings->json)
		return finish_command(settings, machine, result,
				      must(json_pack("{so}", "facts", facts_json(result))));
	print_facts(result);
	ppe_result_free(result);
	ppe_machine_close(machine);
	return EXIT_RESOLVED;
}

static int run(const struct settings *settings)
{
	const struct ppe_list_options options = {
		.size = sizeof(options),
		.flags = (own.deprecated ? PPE_LIST_DEPRECATED : 0) |
			 (own.pmus_only ? PPE_LIST_NO_EVENTS : 0) |
			 (own.lists_facts ? PPE_LIST_FACTS : 0),
		.pattern = settings->operands.count ? settings->operands.items[0] : NULL,
		.pmu = own.pmu,
		.search = own.search,
	};
	struct ppe_machine *machine;
	struct ppe_result *result;
	struct ppe_error error;

	if (settings->operands.count > 1)
		usage_error(settings, "list takes one pattern; quote it from the shell");
	if (!own.lists_metrics && (settings->metric_files.count || settings->literals.count))
		usage_error(settings, "--metric-file and --literal need --metrics");
	if (own.lists_metrics && own.pmus_only)
		usage_error(settings, "--metrics and --pmus contradict each other");
	if (own.lists_facts && (own.lists_metrics || own.pmus_only || own.names_only ||
				options.pattern || options.pmu || options.search))
		usage_error(settings, "--facts lists nothing else, and takes no pattern");
	machine = open_machine(settings, 0);
	if (own.lists_metrics)
		return list_metrics(settings, machine, &options);
	or_die(ppe_list(machine, &options, &result, &error), &error);
	if (own.lists_facts)
		return list_facts(settings, machine, result);
	if (!settings->json)
		print_text(settings, result);
	return finish_command(settings, machine, result, settings->json ? pmus_json(result) : NULL);
}

static const struct option_row option_table[] = {
	MACHINE_OPTION,
	TABLE_OPTIONS,
	DESCRIPTION_OPTIONS,
	JSON_OPTION,
	VERBOSE_OPTION,
	METRIC_FILE_OPTION,
	LITERAL_OPTION,
	{ "pmu", .text = &own.pmu },
	{ "search", .text = &own.search },
	{ "names", .flag = &own.names_only },
	{ "pmus", .flag = &own.pmus_only },
	{ "deprecated", .flag = &own.deprecated },
	{ "metrics", .flag = &own.lists_metrics },
	{ "facts", .flag = &own.lists_facts },
	{ 0 },
};

const struct command list_command = {
	.name = "list",
	.options = option_table,
	.run = run,
	.shows_every_pmu = true,
	.describes_events = true,
	.folds_instances = true,
	.help = "Usage: " PROGRAM " list [OPTIONS] [PATTERN]\n"
		"\n"
		"Shows the machine's PMUs and the events that they can count. PATTERN is a glob,\n"
		"or else part of an event's name. Uncore instances that are alike appear once.\n"
		"\n"
		"  --pmu NAME     only this PMU, family or glob\n"
		"  --search TEXT  only events with TEXT in their name or description\n"
		"  -v             also the long description, the topic and the allowed counters\n"
		"  --pmus         the PMUs and their fields, without events\n"
		"  --metrics      metrics and their groups, and not events; PATTERN is for both.\n"
		"                 It takes --metric-file and --literal, and -v adds the formulas\n"
		"  --facts        the kernel, the CPU and the counters, and how each is known\n"
		"  --names        names alone, one a line\n"
		"  --deprecated   also the events that the vendor has deprecated\n"
		"  --machine, --events, --no-events, --cpuid, --kernel, --counters, --json\n"
		"                 as when resolving\n"
		"\n"
		"Examples:\n"
		"  " PROGRAM " list 'mem_load_retired.*'\n"
		"  " PROGRAM " list --pmu imc --search 'row buffer'\n",
};
