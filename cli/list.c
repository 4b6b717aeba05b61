#include "cli/commands.h"
#include "cli/finish.h"
#include "cli/input.h"
#include "cli/list-metrics.h"
#include "cli/show.h"
#include "cli/terminal.h"

#include <stdlib.h>
#include <string.h>

static const char *const kinds[] = { "core", "software", "tracer", "uncore", "hardware", "tool" };

static void print_pmu(const struct ppe_listed_pmu *listed, bool with_fields)
{
	const struct ppe_pmu *pmu = listed->first;
	const char *cpus = *ppe_pmu_cpus(pmu) ? ppe_pmu_cpus(pmu) : "unknown";
	const struct ppe_field *field;
	char *count = listed->instances > 1 ?
			      format_text("%zu instances; the first has", listed->instances) :
			      format_text("type %u,", ppe_pmu_type(pmu));
	char *line = format_text(
		"(%s) %s CPUs %s",
		(size_t)ppe_pmu_kind(pmu) < COUNT_OF(kinds) ? kinds[ppe_pmu_kind(pmu)] : "other",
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
	bool filtered = !settings->pmus_only && (settings->operands.count || settings->search);
	const struct ppe_listed_pmu *listed;
	const struct ppe_event *event;
	size_t at = 0;

	for (size_t i = 0; (listed = ppe_result_pmu(result, i)); i++) {
		event = ppe_result_event(result, at);
		if (settings->names_only && settings->pmus_only)
			say(stdout, "%s\n", listed->name);
		else if (!settings->names_only &&
			 (!filtered || (event && ppe_event_pmu(event) == listed->first)))
			print_pmu(listed, !filtered);
		for (; (event = ppe_result_event(result, at)) &&
		       ppe_event_pmu(event) == listed->first;
		     at++) {
			if (settings->names_only)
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

static int run(const struct settings *settings)
{
	const struct ppe_list_options options = {
		.size = sizeof(options),
		.flags = (settings->all ? PPE_LIST_DEPRECATED : 0) |
			 (settings->pmus_only ? PPE_LIST_NO_EVENTS : 0),
		.pattern = settings->operands.count ? settings->operands.items[0] : NULL,
		.pmu = settings->pmu,
		.search = settings->search,
	};
	struct ppe_machine *machine;
	struct ppe_result *result;
	struct ppe_error error;

	if (settings->operands.count > 1)
		usage_error(settings, "list takes one pattern; quote it from the shell");
	if (!settings->lists_metrics && (settings->metric_files.count || settings->literals.count))
		usage_error(settings, "--metric-file and --literal need --metrics");
	if (settings->lists_metrics && settings->pmus_only)
		usage_error(settings, "--metrics and --pmus contradict each other");
	machine = open_machine(settings, 0);
	if (settings->lists_metrics)
		return list_metrics(settings, machine, &options);
	or_die(ppe_list(machine, &options, &result, &error), &error);
	if (!settings->json)
		print_text(settings, result);
	return finish_command(settings, machine, result, settings->json ? pmus_json(result) : NULL);
}

const struct command list_command = {
	.name = "list",
	.options = "mENijPSnUDvLFl",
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
		"  --names        names alone, one a line\n"
		"  --deprecated   also the events that the vendor has deprecated\n"
		"  --machine, --events, --no-events, --cpuid, --json   as when resolving\n"
		"\n"
		"Examples:\n"
		"  " PROGRAM " list 'mem_load_retired.*'\n"
		"  " PROGRAM " list --pmu imc --search 'row buffer'\n",
};
