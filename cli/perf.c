/* perf: checks a whole command line of perf stat or perf record, without running it. */
#include "cli/commands.h"
#include "cli/finish.h"
#include "cli/input.h"
#include "cli/perf-line.h"
#include "cli/show-metrics.h"
#include "cli/show-plan.h"
#include "cli/show.h"
#include "cli/terminal.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <stdlib.h>
#include <string.h>

struct check {
	const struct settings *settings;
	struct ppe_machine *machine;
	struct perf_line line;
	struct ppe_options options;
	char *metrics; /* as one list; NULL if there are none */
};

/* NULL if the string is rejected. */
static struct ppe_result *try_string(const struct check *check, const char *text, uint64_t flags)
{
	const struct ppe_options options = { .size = sizeof(options), .flags = flags };
	struct ppe_result *result;
	struct ppe_error error;

	if (!or_die(ppe_resolve(check->machine, text, &options, &result, &error), &error))
		return result;
	ppe_result_free(result);
	return NULL;
}

/* These options take the values of a term, so the library can read them. */
static void sample_as_term(struct check *check, const char *option, const char *term,
			   const char *value)
{
	char *text = format_text("cs/%s='%s'/", term, value);
	struct ppe_result *result =
		strchr(value, '\'') ? NULL : try_string(check, text, PPE_RECORD | PPE_NO_VERDICTS);
	struct ppe_attr_field fields[MOST_ATTR_FIELDS];
	struct ppe_options *options = &check->options;
	size_t count;

	if (!result)
		usage_error(check->settings, "'%s' is not a value of %s", value, option);
	count = ppe_event_attr_fields(ppe_result_event(result, 0), fields, COUNT_OF(fields));
	for (size_t i = 0; i < count; i++) {
		if (!strcmp(fields[i].name, "sample_type"))
			options->sample_type |= fields[i].value & ~(uint64_t)PERF_SAMPLE_PERIOD;
		else if (!strcmp(fields[i].name, "sample_stack_user"))
			options->sample_stack_user = fields[i].value;
		else if (!strcmp(fields[i].name, "branch_sample_type"))
			options->branch_sample_type = fields[i].value;
		else if (!strcmp(fields[i].name, "sample_max_stack") ||
			 !strcmp(fields[i].name, "defer_callchain"))
			add_not_judged(&check->line,
				       format_text("in %s %s, what follows the comma is not judged",
						   option, value));
	}
	ppe_result_free(result);
	free(text);
}

static uint64_t read_rate(const struct check *check, const char *option, const char *text)
{
	char *end;
	uint64_t rate;

	errno = 0;
	rate = strtoull(text, &end, 10);
	if (errno || *end || !rate || *text == '-')
		usage_error(check->settings, "%s needs a number above zero, not '%s'", option,
			    text);
	return rate;
}

static void set_sampling(struct check *check)
{
	const struct perf_line *line = &check->line;
	struct ppe_options *options = &check->options;
	bool highest = line->frequency && !strcmp(line->frequency, "max");

	if (line->period && line->frequency)
		usage_error(check->settings, "perf takes only one of -c and -F");
	options->flags |= PPE_RECORD | (highest || !line->strict_frequency ? PPE_THROTTLE : 0);
	options->sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME |
			       (options->flags & PPE_SYSTEM_WIDE ? PERF_SAMPLE_CPU : 0) |
			       (line->samples_data ? PERF_SAMPLE_ADDR | PERF_SAMPLE_DATA_SRC : 0);
	if (line->period)
		options->sample_period = read_rate(check, "-c", line->period);
	if (line->frequency)
		options->sample_freq =
			highest ? UINT64_MAX : read_rate(check, "-F", line->frequency);
	if (line->call_graph)
		sample_as_term(check, "--call-graph", "call-graph", line->call_graph);
	/* As in perf, this wins over the branches of --call-graph lbr. */
	if (line->branches)
		sample_as_term(check, "-j", "branch_type", line->branches);
}

static void set_target(struct check *check)
{
	const struct perf_line *line = &check->line;
	/* A task wins over -a and -C, and with nothing to follow perf counts everything. */
	bool system_wide = !line->has_task && (line->all_cpus || line->cpus || !line->has_workload);

	check->options.flags |= system_wide ? PPE_SYSTEM_WIDE : PPE_TASK_ONLY;
	check->options.cpus = system_wide ? line->cpus : NULL;
	if (line->all_user && line->all_kernel)
		usage_error(check->settings, "perf takes only one of --all-user and --all-kernel");
	check->options.flags |=
		(line->all_user ? PPE_ALL_USER : 0) | (line->all_kernel ? PPE_ALL_KERNEL : 0);
	if (line->pmu_filter) {
		check->options.pmu_filter = line->pmu_filter;
		check->options.flags |= PPE_FILTER_CORE_ONLY;
	}
}

static void add_if_counted(struct check *check, const char *event)
{
	struct ppe_result *result =
		try_string(check, event, PPE_STRICT | PPE_NO_PERMISSION_VERDICTS);

	if (result)
		append_string(&check->line.events, event);
	ppe_result_free(result);
}

static void add_default_events(struct check *check)
{
	static const char *const details[] = {
		"L1-dcache-loads,L1-dcache-load-misses,LLC-loads,LLC-load-misses",
		"L1-icache-loads,L1-icache-load-misses,dTLB-loads,dTLB-load-misses,iTLB-loads,iTLB-load-misses",
		"L1-dcache-prefetches,L1-dcache-prefetch-misses",
	};
	struct perf_line *line = &check->line;
	bool has_none = !line->events.count && !check->metrics && !line->has_other_events;

	if (has_none && line->records)
		append_string(&line->events, "cycles:P");
	if (has_none && !line->records) {
		append_string(&line->events,
			      check->options.flags & PPE_SYSTEM_WIDE ? "cpu-clock" : "task-clock");
		append_string(&line->events, "context-switches,cpu-migrations,page-faults,cycles");
		add_if_counted(check, "stalled-cycles-frontend");
		add_if_counted(check, "stalled-cycles-backend");
		append_string(&line->events, "instructions,branches,branch-misses");
		add_not_judged(
			line,
			format_text(
				"the default metrics, such as topdown, are not judged: perf adds their events to these where the CPU has them"));
	}
	for (size_t i = 0; i < (size_t)line->detail && i < COUNT_OF(details); i++)
		append_string(&line->events, details[i]);
}

static void list_metrics_of_line(struct check *check)
{
	const struct perf_line *line = &check->line;
	const char *level = line->topdown_level ? line->topdown_level : "1";

	for (size_t i = 0; i < line->metrics.count; i++)
		extend_text(&check->metrics, "%s%s", i ? "," : "", line->metrics.items[i]);
	if (!*level || level[strspn(level, "0123456789")])
		usage_error(check->settings, "--td-level needs a number, not '%s'", level);
	level += strspn(level, "0");
	if (line->topdown)
		extend_text(&check->metrics, "%sTopdownL%s", check->metrics ? "," : "",
			    *level ? level : "1");
}

static struct ppe_result *resolve_line(const struct check *check, const char *text,
				       const struct ppe_options *options)
{
	/* --topdown opens nothing for thresholds. */
	const bool has_thresholds = check->line.metrics.count && !check->line.no_thresholds;
	const struct ppe_plan_options as_perf = {
		.size = sizeof(as_perf),
		.flags = PPE_PLAN_AS_PERF | (has_thresholds ? PPE_PLAN_THRESHOLDS : 0),
		.metrics = check->metrics,
		.literals = check->settings->literals.items,
	};
	const struct ppe_list_options nothing = { .size = sizeof(nothing),
						  .flags = PPE_LIST_NO_EVENTS,
						  .pmu = "software" };
	struct ppe_result *result;
	struct ppe_error error;

	if (check->metrics)
		or_die(ppe_plan(check->machine, text, options, &as_perf, &result, &error), &error);
	else if (check->line.events.count)
		or_die(ppe_resolve(check->machine, text, options, &result, &error), &error);
	else /* No event string gives an answer without events. */
		or_die(ppe_list(check->machine, &nothing, &result, &error), &error);
	return result;
}

/* perf stat then counts system-wide, though it was not asked to. */
static bool has_only_uncore_events(const struct ppe_result *result)
{
	const struct ppe_event *event;
	bool has_uncore = false, has_other = false;

	for (size_t i = 0; (event = ppe_result_event(result, i)); i++) {
		if (ppe_pmu_kind(ppe_event_pmu(event)) == PPE_PMU_UNCORE)
			has_uncore = true;
		else if (strcmp(ppe_event_name(event), "duration_time") != 0)
			has_other = true;
	}
	return has_uncore && !has_other;
}

/* perf has a table of its own, so it may know what this tool cannot. */
static bool lacks_metric_table(const struct ppe_result *result)
{
	const struct ppe_diagnostic *diagnostic;

	for (size_t i = 0; (diagnostic = ppe_result_diagnostic(result, i)); i++)
		if (!strcmp(diagnostic->code, "unknown-metric") &&
		    ppe_diagnostic_need(diagnostic) == PPE_NEEDS_TABLE)
			return true;
	return false;
}

/* What the line's events turn out to be decides its target, and whether its metrics are judged. */
static void try_line(struct check *check, const char *text)
{
	const struct ppe_options trial = { .size = sizeof(trial),
					   .flags = PPE_LINES | PPE_NO_VERDICTS | PPE_KEEP_GOING };
	const bool may_widen = !check->line.records && !check->line.has_task &&
			       check->options.flags & PPE_TASK_ONLY;
	struct ppe_result *result;

	if (!may_widen && !check->metrics)
		return;
	result = resolve_line(check, text, &trial);
	if (may_widen && has_only_uncore_events(result))
		check->options.flags =
			(check->options.flags & ~(uint64_t)PPE_TASK_ONLY) | PPE_SYSTEM_WIDE;
	if (lacks_metric_table(result)) {
		add_not_judged(
			&check->line,
			format_text(
				"--metrics (-M) and --topdown are not judged: no vendor table with metrics is loaded"));
		free(check->metrics);
		check->metrics = NULL;
	}
	ppe_result_free(result);
}

static struct ppe_result *resolve_events(struct check *check)
{
	struct settings with_events = *check->settings;
	struct ppe_result *result;
	char *text;

	with_events.texts = check->line.events;
	text = check->line.events.count ? event_text(&with_events, &check->options) :
					  must(strdup(""));
	try_line(check, text);
	result = resolve_line(check, text, &check->options);
	free(text);
	return result;
}

/* As diagnostics for the JSON, or else on standard error. */
static json_t *note_what_is_not_judged(const struct check *check)
{
	json_t *notes = must(json_array()), *sentence;
	size_t index;

	json_array_foreach (check->line.not_judged, index, sentence) {
		char *line = format_text("%s [not-judged]", json_string_value(sentence));

		json_add(notes,
			 json_pack("{ss ss sO si si s[]}", "severity", "note", "code", "not-judged",
				   "message", sentence, "start", 0, "end", 0, "fixes"));
		fflush(stdout);
		if (!check->settings->json)
			say_wrapped(stderr, fprintf(stderr, "note: "), 2, line);
		free(line);
	}
	return must(json_pack("{so}", "diagnostics", notes));
}

static int run(const struct settings *settings)
{
	struct check check = { .settings = settings,
			       .line = read_perf_line(settings),
			       .options = resolve_options(settings) };
	struct ppe_result *result;
	json_t *more;

	check.machine = open_machine(settings, 0);
	set_target(&check);
	if (check.line.records)
		set_sampling(&check);
	list_metrics_of_line(&check);
	add_default_events(&check);
	result = resolve_events(&check);
	if (!settings->json) {
		print_metrics(settings, result);
		print_events(settings, result);
	}
	more = note_what_is_not_judged(&check);
	if (check.metrics) {
		put_metrics(more, result, NULL);
		json_put(more, "plan", plan_json(result));
	}
	free(check.metrics);
	free(check.line.metrics.items);
	json_decref(check.line.not_judged);
	free(check.line.events.items);
	return finish_command(settings, check.machine, result, more);
}

const struct command perf_command = {
	.name = "perf",
	.options = "mENisktjvl",
	.run = run,
	.runs_program = true,
	.help = "Usage: " PROGRAM " [OPTIONS] perf stat|record ARGUMENT...\n"
		"\n"
		"Shows the events that this command would open, and what the kernel would say of\n"
		"them. Nothing is run. It follows -e, -M, --topdown, -a, -C, -p, -t, -d,\n"
		"--cputype, --all-user, --all-kernel, -c, -F, -g, --call-graph, -b, -j and the\n"
		"default events, and names any other option that changes what is opened.\n"
		"\n"
		"  --machine, --events, --no-events, --cpuid, --strict, --keep-going, -v, --json,\n"
		"  --literal       as when resolving; they go before the word perf\n"
		"\n"
		"Examples:\n"
		"  " PROGRAM " perf stat -a -e cycles -e power/energy-pkg/ -- make\n"
		"  " PROGRAM " --machine @zen4 perf record -b -F 999 ./server\n",
};
