/* list: the machine's PMUs and events, or its metrics. */
#include "cli/cli.h"

#include <stdlib.h>
#include <string.h>

/* This command's own options. */
static struct {
	const char *pmu, *search;
	bool names_only, pmus_only, deprecated, lists_metrics, lists_facts, emit;
} own;

static void print_heading(const char *heading)
{
	say_in(STYLE_NAME, heading);
	putchar('\n');
}

static void print_metric_details(const struct ppe_metric *metric)
{
	if (metric->description)
		print_line(6, format_text("%s", metric->description));
	if (metric->long_description)
		print_line(6, format_text("%s", metric->long_description));
	if (metric->groups)
		print_line(6, format_text("groups: %s", metric->groups));
	print_line(6, format_text("formula: %s", metric->formula));
	if (metric->threshold)
		print_line(6, format_text("threshold: %s", metric->threshold));
}

static void print_metric_list(const struct settings *settings, const struct ppe_result *result)
{
	const struct ppe_metric_group *group;
	const struct ppe_metric *metric;
	struct table metrics = { 0 }, groups = { 0 };
	const char *pmu = NULL;

	for (size_t i = 0; (metric = ppe_result_metric(result, i)); i++)
		add_row(&metrics,
			(struct table_row){
				.cells = { format_text("  %s%s%s", metric->name,
						       *metric->unit ? ", in " : "", metric->unit),
					   metric->unavailable ?
						   format_text("not on this machine: %s",
							       metric->unavailable) :
						   format_text("%s", "") },
				.tail = settings->verbose || metric->unavailable ?
						NULL :
						gist_of(metric->description) });
	for (size_t i = 0; (metric = ppe_result_metric(result, i)); i++) {
		if (!metric->depth && (!pmu || strcmp(pmu, metric->pmu) != 0)) {
			pmu = metric->pmu;
			print_heading(*pmu ? pmu : "any PMU");
		}
		print_table_row(&metrics, i);
		if (settings->verbose)
			print_metric_details(metric);
	}
	free_table(&metrics);
	for (size_t i = 0; (group = ppe_result_metric_group(result, i)); i++)
		add_row(&groups,
			(struct table_row){
				.cells = { format_text("  %s (%zu)", group->name, group->metrics),
					   format_text("%s", "") },
				.tail = group->description });
	if (groups.count)
		print_heading("groups of these metrics");
	print_table(&groups);
}

typedef void name_taker(void *context, const char *name);

/* Those that -M takes on this machine, each once. */
static void take_metric_names(const struct ppe_result *result, name_taker *take, void *context)
{
	json_t *seen = must(json_object());
	const struct ppe_metric_group *group;
	const struct ppe_metric *metric;

	for (size_t i = 0; (metric = ppe_result_metric(result, i)); i++)
		if (!metric->unavailable && is_new_in(seen, metric->name))
			take(context, metric->name);
	for (size_t i = 0; (group = ppe_result_metric_group(result, i)); i++)
		if (is_new_in(seen, group->name))
			take(context, group->name);
	json_decref(seen);
}

static void print_name(void *unused, const char *name)
{
	(void)unused;
	say(stdout, "%s\n", name);
}

static void put_metric_list(json_t *answer, const struct ppe_result *result)
{
	json_t *groups = must(json_array());
	const struct ppe_metric_group *group;

	put_metrics(answer, result, NULL);
	for (size_t i = 0; (group = ppe_result_metric_group(result, i)); i++)
		json_add(groups, json_pack("{so so* sI}", "name", json_text(group->name),
					   "description", json_text(group->description), "metrics",
					   (json_int_t)group->metrics));
	json_put(answer, "metric_groups", groups);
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

static bool has_one_name(const struct ppe_result *result)
{
	const struct ppe_event *event, *first = ppe_result_event(result, 0);

	for (size_t i = 1; (event = ppe_result_event(result, i)); i++)
		if (strcmp(ppe_event_known_as(event), ppe_event_known_as(first)) != 0)
			return false;
	return true;
}

/* Those from `at` on that are the PMU's. Returns the index after them. */
static size_t print_events_of(const struct ppe_result *result, size_t at, const struct ppe_pmu *pmu,
			      bool is_detailed)
{
	const struct ppe_event *event;
	struct table table = { 0 };

	for (size_t i = at; (event = ppe_result_event(result, i)) && ppe_event_pmu(event) == pmu;
	     i++) {
		struct table_row row = { .cells = { format_text("  %s", ppe_event_name(event)) } };

		put_meaning(&row, 1, event, ppe_result_meaning(result, i), is_detailed);
		add_row(&table, row);
	}
	for (size_t i = 0; i < table.count; i++, at++) {
		print_table_row(&table, i);
		if (is_detailed)
			print_listed_details(result, at);
	}
	free_table(&table);
	return at;
}

static void print_pmus(const struct settings *settings, const struct ppe_result *result)
{
	const bool is_filtered = !own.pmus_only && settings->operands.count;
	const bool is_detailed = settings->verbose || has_one_name(result);
	const struct ppe_listed_pmu *listed;

	for (size_t i = 0, at = 0; (listed = ppe_result_pmu(result, i)); i++) {
		const struct ppe_event *event = ppe_result_event(result, at);

		if (!is_filtered || (event && ppe_event_pmu(event) == listed->first))
			print_pmu(listed, !is_filtered);
		at = print_events_of(result, at, listed->first, is_detailed);
	}
}

/* Of the PMUs, the metrics or the events, whichever are listed. */
static void take_names(const struct ppe_result *result, name_taker *take, void *context)
{
	const struct ppe_listed_pmu *listed;
	const struct ppe_event *event;

	if (own.lists_metrics)
		take_metric_names(result, take, context);
	for (size_t i = 0; own.pmus_only && (listed = ppe_result_pmu(result, i)); i++)
		take(context, listed->name);
	for (size_t i = 0; (event = ppe_result_event(result, i)); i++)
		take(context, ppe_event_name(event));
}

static bool shows_search(void)
{
	return own.search && !own.names_only && !own.pmus_only && !own.emit;
}

static void print_text(const struct settings *settings, const struct ppe_result *result)
{
	if (own.emit && ppe_result_output(result))
		say(stdout, "%s\n", ppe_result_output(result));
	else if (own.emit && ppe_result_ok(result))
		complain("%s", why_no_match(result));
	else if (own.names_only)
		take_names(result, print_name, NULL);
	else if (shows_search())
		print_search(settings, result);
	else if (own.lists_metrics)
		print_metric_list(settings, result);
	else if (!own.emit)
		print_pmus(settings, result);
	if (!own.lists_metrics && !own.pmus_only && !shows_search() && !own.emit &&
	    (own.search || settings->operands.count) && ppe_result_ok(result) &&
	    !ppe_result_event_count(result))
		complain("no event matches");
}

static void print_list_verdict(const struct settings *settings, const struct ppe_result *result)
{
	(void)settings;
	if (shows_search() && ppe_result_ok(result))
		print_search_verdict(result, own.search);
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
	return pmus;
}

static void put_json(json_t *answer, const struct ppe_result *result)
{
	if (own.emit && ppe_result_output(result))
		return;
	if (own.lists_facts)
		json_put(answer, "facts", facts_json(result));
	else if (!own.lists_metrics)
		json_put(answer, "pmus", pmus_json(result));
	if (own.lists_metrics || shows_search())
		put_metric_list(answer, result);
	if (own.search)
		put_search_json(answer, result);
}

static void put_name(void *grid, const char *name)
{
	put_cell(grid, name, false, (struct cell){ .word = "yes" });
}

/* An event goes by its bare name, since the PMUs' names differ among machines. */
static void put_listed_events(struct grid *grid, const struct ppe_result *result)
{
	json_t *seen = must(json_object());
	const struct ppe_event *event;

	for (size_t i = 0; (event = ppe_result_event(result, i)); i++)
		if (is_new_in(seen, ppe_event_known_as(event)))
			put_cell(grid, ppe_event_known_as(event), false,
				 (struct cell){ .word = "yes",
						.meaning =
							ppe_result_meaning(result, i)->quantity });
	json_decref(seen);
}

static void put_cells(const struct settings *settings, struct grid *grid,
		      const struct ppe_result *result)
{
	const struct ppe_fact *fact;

	(void)settings;
	for (size_t i = 0; own.lists_facts && (fact = ppe_result_fact(result, i)); i++)
		put_cell(grid, fact->name, false,
			 (struct cell){ .level = fact->help ? LEVEL_NOTE : LEVEL_OK,
					.word = fact_source(fact),
					.detail = fact->statement });
	if (shows_search())
		put_best(grid, result, own.search);
	else if (own.names_only || own.lists_metrics || own.pmus_only)
		take_names(result, put_name, grid);
	else
		put_listed_events(grid, result);
	if (!ppe_result_ok(result))
		put_cell(grid, "as a whole", true,
			 (struct cell){ .level = LEVEL_ERROR,
					.word = "error",
					.reason = ppe_result_diagnostic(result, 0)->message });
}

static struct ppe_result *ask(const struct settings *settings, struct ppe_machine *machine,
			      const void *plan_options)
{
	const bool wants_best = own.emit || (settings->is_fleet && shows_search());
	const struct ppe_list_options options = {
		.size = sizeof(options),
		.flags = (own.deprecated ? PPE_LIST_DEPRECATED : 0) |
			 (own.pmus_only ? PPE_LIST_NO_EVENTS : 0) |
			 (own.lists_facts ? PPE_LIST_FACTS : 0) | (wants_best ? PPE_LIST_BEST : 0),
		.pattern = settings->operands.count ? settings->operands.items[0] : NULL,
		.pmu = own.pmu,
		.search = own.search,
	};
	struct ppe_result *result;
	struct ppe_error error;

	if (own.lists_metrics)
		or_die(ppe_list_metrics(machine, &options, plan_options, &result, &error), &error);
	else if (shows_search() || own.emit)
		or_die(ppe_search(machine, &options, plan_options, &result, &error), &error);
	else
		or_die(ppe_list(machine, &options, &result, &error), &error);
	return own.emit ? emit_best(settings, machine, result, own.search, plan_options) : result;
}

static void check_options(const struct settings *settings)
{
	if (settings->operands.count > 1)
		usage_error(settings,
			    own.search ? "--search takes its words as one argument; quote them" :
					 "list takes one pattern; quote it from the shell");
	if (!own.lists_metrics && !own.search &&
	    (settings->metric_files.count || settings->literals.count))
		usage_error(settings, "--metric-file and --literal need --metrics or --search");
	if (own.lists_metrics && own.pmus_only)
		usage_error(settings, "--metrics and --pmus contradict each other");
	if (own.lists_facts && (own.lists_metrics || own.pmus_only || own.names_only ||
				settings->operands.count || own.pmu || own.search))
		usage_error(settings, "--facts lists nothing else, and takes no pattern");
	if (own.emit && (!own.search || own.names_only || own.pmus_only))
		usage_error(settings, "--emit needs --search, and neither --names nor --pmus");
}

static int list_on_one(const struct settings *as_given, const struct ppe_plan_options *plan_options)
{
	struct settings settings = *as_given;
	struct ppe_machine *machine = open_machine(&settings, 0);
	struct ppe_result *result = ask(&settings, machine, plan_options);
	json_t *more = settings.json ? must(json_object()) : NULL;
	const bool has_no_string = own.emit && !ppe_result_output(result);
	int status;

	if (own.lists_facts && !more) {
		print_facts(result);
		ppe_result_free(result);
		ppe_machine_close(machine);
		return EXIT_RESOLVED;
	}
	settings.has_table = shows_search();
	if (more)
		put_json(more, result);
	else
		print_text(&settings, result);
	status = finish_command(&settings, machine, result, more);
	return has_no_string ? EXIT_REJECTED : status;
}

static int run(const struct settings *settings)
{
	static const char *const of_search[] = { "exact", "approximate", "with warnings", "absent",
						 "with errors" };
	struct plan_request request;
	int status;

	check_options(settings);
	request = read_plan_request(settings);
	if (settings->is_fleet)
		status = ask_fleet(
			settings, &(struct question){ .ask = ask,
						      .context = &request.options,
						      .put_cells = own.emit ? NULL : put_cells,
						      .put_json = put_json,
						      .verdicts = shows_search() ? of_search : NULL,
						      .wants_common_rows = own.names_only });
	else
		status = list_on_one(settings, &request.options);
	free_plan_request(&request);
	return status;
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
	{ "emit", .flag = &own.emit },
	{ 0 },
};

const struct command list_command = {
	.name = "list",
	.options = option_table,
	.run = run,
	.print_verdict = print_list_verdict,
	.takes_fleet = true,
	.shows_every_pmu = true,
	.describes_events = true,
	.folds_instances = true,
	.help = "Usage: " PROGRAM " list [OPTIONS] [PATTERN]\n"
		"\n"
		"Shows the machine's PMUs and the events that they can count. PATTERN is a glob,\n"
		"or else part of an event's name. Uncore instances that are alike appear once.\n"
		"\n"
		"  --pmu NAME     only this PMU, family or glob\n"
		"  --search WORDS events and metrics for these words, in any form, best first.\n"
		"                 With several machines, the best of each\n"
		"  --emit         with --search, the best as a string for an unmodified perf\n"
		"  -v             also the attr, the whole description and the allowed counters\n"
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
		"  " PROGRAM " list --search 'TLB misses'\n"
		"  " PROGRAM " list --search 'L2 misses' --machine captures/\n",
};
