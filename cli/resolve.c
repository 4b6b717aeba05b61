/* The commands that answer for event strings: the one that needs no word, and `plan`. */
#include "cli/cli.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* This command's own options. */
static struct {
	bool batch, probe, emit, thresholds;
	const char *counts;
} own;

/* Their ranges are not in the answer's text, so they have a file and a line instead. */
static json_t *counts_diagnostics_json(const char *path, const struct ppe_result *reading)
{
	const struct ppe_diagnostic *diagnostic;
	json_t *all = must(json_array());

	for (size_t i = 0; (diagnostic = ppe_result_diagnostic(reading, i)); i++) {
		size_t line = ppe_diagnostic_line(diagnostic);

		json_add(all,
			 json_pack("{ss ss so si si s[] so* so sI}", "severity",
				   severity_name(diagnostic), "code", diagnostic->code, "message",
				   json_text(diagnostic->message), "start", 0, "end", 0, "fixes",
				   "help", json_text(diagnostic->help), "file", json_text(path),
				   "line", (json_int_t)(line ? line : 1)));
	}
	return all;
}

static struct ppe_result *read_counts(const char *path, const char *name,
				      const struct ppe_result *plan)
{
	int fd = open_input(path);
	struct ppe_result *reading;
	struct ppe_error error;

	or_die(ppe_counts_read(plan, fd, name, &reading, &error), &error);
	close(fd);
	return reading;
}

static bool answer_with_values(const struct settings *settings, const struct ppe_result *result,
			       json_t *more)
{
	const char *name = strcmp(own.counts, "-") ? own.counts : "standard input";
	struct ppe_result *reading = read_counts(own.counts, name, result);
	const struct metric_counts counts = {
		must(calloc(ppe_result_event_count(result), sizeof(double))), reading
	};
	const bool ok = ppe_result_ok(reading);
	struct settings for_file = *settings;

	for_file.from = name;
	for_file.from_length = 0;
	if (more) {
		put_metrics(more, result, ok ? &counts : NULL);
		json_put(more, "diagnostics", counts_diagnostics_json(name, reading));
		json_put(more, "ok", json_boolean(ok));
	} else {
		if (ok)
			print_metric_values(stdout, result, &counts);
		print_diagnostics(&for_file, reading);
	}
	ppe_result_free(reading);
	free(counts.by_event);
	return ok;
}

static const char *answer_name(int error)
{
	return !error ? "opens" : ppe_errno_name(error) ? ppe_errno_name(error) : "fails";
}

/* Prints the live kernel's answer beside each prediction, or adds it to `json` if there is one. */
static bool probe(const struct ppe_result *result, json_t *json)
{
	const struct ppe_open_options options = { .size = sizeof(options),
						  .flags = PPE_OPEN_PROBE };
	size_t total = ppe_result_event_count(result);
	json_t *groups = json ? must(json_array()) : NULL;
	struct ppe_counters *counters = NULL;
	struct ppe_error error;
	bool all_open = true;

	if (total)
		or_die(ppe_counters_open(result, &options, &counters, &error), &error);
	if (total && !json)
		printf("\n%-11s %-11s %s\n", "predicted", "kernel", "group");
	for (size_t leader = 0, end; leader < total; leader = end) {
		const struct ppe_event *first = ppe_result_event(result, leader);
		const struct ppe_count *failed = NULL;
		int predicted = 0, actual;
		bool fell_back = false;

		for (end = leader;
		     end < total && ppe_event_leader(ppe_result_event(result, end)) == leader;
		     end++) {
			const struct ppe_diagnostic *verdict = ppe_result_verdict(result, end);
			const struct ppe_count *count = ppe_counters_count(counters, end);

			predicted = !predicted && verdict ? verdict->error_number : predicted;
			failed = !failed && count->error_number ? count : failed;
			fell_back |= count->left_weak_group;
		}
		actual = failed ? failed->error_number : 0;
		all_open &= !actual;
		if (json)
			json_add(groups,
				 json_pack("{sI ss ss sb sb so*}", "leader", (json_int_t)leader,
					   "predicted", answer_name(predicted), "kernel",
					   answer_name(actual), "agree",
					   predicted == actual || (fell_back && !actual),
					   "split_as_weak", fell_back, "message",
					   json_text(failed ? failed->failure : NULL)));
		else
			say(stdout, "%-11s %-11s %s%s on %s%s\n", answer_name(predicted),
			    answer_name(actual), ppe_event_name(first),
			    end > leader + 1 ? ", ..." : "", ppe_pmu_name(ppe_event_pmu(first)),
			    fell_back		? ", one by one" :
			    predicted != actual ? "  <- differs" :
						  "");
		if (!json && failed && predicted != actual)
			print_line(2, format_text("%s", failed->failure));
	}
	json_put(json, "probe", groups);
	ppe_counters_close(counters);
	return all_open;
}

/* Past the library's limit on event text, which then names it. */
enum { LONGEST_LINE = 16 << 20 };

/* The first word is like a command, and like no event of this machine. */
static bool is_slip_in_command(const struct settings *settings, const struct ppe_result *result)
{
	const struct ppe_diagnostic *first =
		settings->hint ? ppe_result_diagnostic(result, 0) : NULL;

	return first && !first->start && !strcmp(first->code, "unknown-event") &&
	       !ppe_diagnostic_fix(first, 0);
}

/* What is asked of each machine, or for each line of --batch. */
struct request {
	const char *text;
	struct ppe_options options;
	struct plan_request plan;
};

static struct ppe_result *ask(const struct settings *settings, struct ppe_machine *machine,
			      const void *context)
{
	const struct request *request = context;

	return resolve_or_plan(settings, machine, request->text, &request->options,
			       &request->plan.options);
}

static void print_answer(const struct settings *settings, const struct ppe_result *result)
{
	if (own.emit && (ppe_result_output(result) || own.batch))
		say(stdout, "%s\n", ppe_result_output(result) ? ppe_result_output(result) : "");
	if (settings->has_table) {
		print_metrics(settings, result);
		print_events(settings, result);
		if (ppe_result_event_count(result))
			print_plan(result);
	}
	print_diagnostics(settings, result);
}

static int answer(const struct settings *settings, struct ppe_machine *machine,
		  const struct request *request)
{
	struct ppe_result *result = ask(settings, machine, request);
	json_t *more = settings->json ? must(json_object()) : NULL;
	const bool is_slip = is_slip_in_command(settings, result);
	bool ok = ppe_result_ok(result);

	if (more)
		put_plan(more, result);
	if (own.counts && ppe_result_event_count(result))
		ok &= answer_with_values(settings, result, more);
	if (is_slip)
		complain("%s", settings->hint);
	else if (!more)
		print_answer(settings, result);
	if (!more && !is_slip && settings->has_table)
		print_verdict(settings, result);
	if (own.probe)
		ok &= probe(result, more);
	if (more) {
		print_result_json(stdout, settings, result, more);
		putchar('\n');
	}
	ppe_result_free(result);
	return ok ? EXIT_RESOLVED : EXIT_REJECTED;
}

struct batch {
	const struct settings *settings;
	struct ppe_machine *machine;
	struct request request; /* its `text_length` is that of `line` so far */
	char *line;
	int status;
};

static void answer_line(struct batch *batch)
{
	size_t *length = &batch->request.options.text_length;

	*length -= *length && batch->line[*length - 1] == '\r';
	batch->line[*length] = '\0';
	batch->status |= answer(batch->settings, batch->machine, &batch->request);
	*length = 0;
}

/* What a line has beyond the longest is dropped. */
static bool take_lines(void *context, const char *bytes, size_t size)
{
	struct batch *batch = context;

	for (size_t i = 0; i < size && !ferror(stdout); i++) {
		if (bytes[i] == '\n')
			answer_line(batch);
		else if (batch->request.options.text_length < LONGEST_LINE)
			batch->line[batch->request.options.text_length++] = bytes[i];
	}
	/* The other end may be waiting for these answers before it asks again. */
	return !fflush(stdout) && !ferror(stdout);
}

static int answer_lines(const struct settings *settings, struct ppe_machine *machine,
			struct request request)
{
	struct batch batch = { settings, machine, request, must(malloc(LONGEST_LINE + 1)),
			       EXIT_RESOLVED };
	static char output[64 << 10];
	struct ppe_error error;

	batch.request.text = batch.line;
	/* Filling the pipe wakes its reader less often. */
	setvbuf(stdout, output, _IOFBF, sizeof(output));
	or_die(ppe_read_text(STDIN_FILENO, "standard input", take_lines, &batch, &error), &error);
	if (batch.request.options.text_length)
		answer_line(&batch);
	free(batch.line);
	return batch.status;
}

static void check_options(const struct settings *settings)
{
	if (own.batch && (settings->texts.count || settings->from))
		usage_error(settings, "--batch takes its strings from standard input");
	if (own.probe && settings->machines.count)
		usage_error(settings, "--probe asks the live kernel, so it takes no --machine");
	if (settings->is_fleet && (own.batch || own.counts))
		usage_error(settings, "--batch and --counts take one --machine");
	if (own.counts && (own.batch || own.emit))
		usage_error(settings, "--counts goes with neither --batch nor --emit");
	if (!settings->metrics.count && (own.counts || own.thresholds))
		usage_error(settings, "--counts and --thresholds need metrics: add -M");
	if (settings->machines.count && !strcmp(settings->machines.items[0], "-") &&
	    (own.batch || (own.counts && !strcmp(own.counts, "-"))))
		usage_error(settings, "standard input cannot hold both the machine and the %s",
			    own.batch ? "events" : "counts");
}

static int answer_for_fleet(const struct settings *settings, struct request *request)
{
	/* A grid has a cell for each event, but a string with one left out would be wrong. */
	request->options.flags |= own.emit ? 0 : PPE_KEEP_GOING;
	return ask_fleet(settings,
			 &(struct question){ .ask = ask,
					     .context = request,
					     .put_cells = own.emit ? NULL : put_events,
					     .put_json = put_plan,
					     .verdicts = own.emit ? NULL : verdicts_of_events });
}

static int run(const struct settings *as_given)
{
	struct settings settings = *as_given;
	struct request request = { .options = resolve_options(&settings) };
	struct ppe_machine *machine = NULL;
	char *text;
	int status;

	check_options(&settings);
	request.text = text = own.batch ? NULL : event_text(&settings, &request.options);
	request.plan = read_plan_request(&settings);
	request.plan.options.flags =
		(own.emit ? PPE_PLAN_EMIT : 0) | (own.thresholds ? PPE_PLAN_THRESHOLDS : 0);
	settings.from_length = request.options.text_length;
	settings.has_table = !own.emit && !own.counts;
	request.options.flags |= settings.has_table ? PPE_DESCRIBE : 0;
	if (settings.is_fleet) {
		status = answer_for_fleet(&settings, &request);
	} else {
		machine = open_machine(&settings, 0);
		status = text ? answer(&settings, machine, &request) :
				answer_lines(&settings, machine, request);
	}
	ppe_machine_close(machine);
	free_plan_request(&request.plan);
	free(text);
	return status;
}

static const struct option_row option_table[] = {
	MACHINE_OPTION,
	TABLE_OPTIONS,
	DESCRIPTION_OPTIONS,
	EVENT_OPTIONS,
	RESOLVE_OPTIONS,
	PLAN_OPTIONS,
	JSON_OPTION,
	VERBOSE_OPTION,
	{ "record", .flag = &given.record },
	{ "batch", .flag = &own.batch },
	{ "probe", .flag = &own.probe },
	{ "emit", .flag = &own.emit },
	{ "thresholds", .flag = &own.thresholds },
	{ "counts", .text = &own.counts },
	{ 0 },
};

const struct command resolve_command = {
	.options = option_table,
	.run = run,
	.takes_fleet = true,
	.takes_events = true,
	.help = "Usage: " PROGRAM " [OPTIONS] [-e] STRING...\n"
		"       " PROGRAM " [OPTIONS] -M METRICS [--counts FILE]\n"
		"       " PROGRAM " COMMAND [OPTIONS] ...\n"
		"\n"
		"Says of each event of `perf -e` strings what it counts and whether it runs.\n"
		"\n"
		"  --machine PATH   answer for a directory or snapshot (- is standard input), or\n"
		"                   for @NAME in the catalogue; repeat it, or name a folder of\n"
		"                   snapshots, for a grid of machines\n"
		"  --events TABLE   the vendor event table; --no-events uses none\n"
		"  --cpuid ID       the CPU's identity, such as GenuineIntel-6-8F-8 or a MIDR\n"
		"  --kernel RELEASE the kernel, such as 5.10 or 4.18.0-553.el8\n"
		"  --counters N     the general counters of each core PMU; of several machines,\n"
		"                   these three describe the one that they follow\n"
		"  --cputype PMU    keep bare names to this core PMU\n"
		"  --from FILE      read events from FILE: one event or group a line, or groups\n"
		"                   that end with ';'\n"
		"  --foreign        also take the spellings of libpfm4 and of Intel's tools\n"
		"  --record         the events sample, as under `perf record`\n"
		"  -a, --all-cpus   the events count whole CPUs, and not a task\n"
		"  --strict         warnings are errors\n"
		"  --keep-going     give the events that resolve, and report the rest\n"
		"  --probe          open each group on the live kernel and show its answer\n"
		"  --emit           print a string that means the same to an unmodified perf\n"
		"  -v, --verbose    show each attr and formula, and each uncore instance\n"
		"  --color[=WHEN]   always, never or auto, which is the default\n"
		"  --json           print JSON\n"
		"  --batch          answer each line of standard input\n"
		"  -h, --help       --version\n"
		"\n"
		"Metrics, and a plan for their events:\n"
		"  -M, --metrics LIST    names of metrics or their groups, and NAME=FORMULA; or\n"
		"                        FILE.json for all the metrics in a file of perf's JSON\n"
		"  --metric-file FILE    define such a file's metrics, for -M to name\n"
		"  --literal NAME=VALUE  give a literal, such as num_packages=2\n"
		"  --thresholds          also plan what only their thresholds need\n"
		"  --counts FILE         compute them from what perf stat or count printed\n"
		"\n"
		"Commands, each with its own --help:\n"
		"  plan      pack events tightly into groups that fit the counters\n"
		"  list      what the machine can count; --search finds it by words\n"
		"  decode    name the events in a log or a perf.data, and explain failed opens\n"
		"  perf      check a whole command line of perf\n"
		"  fix       migrate a string from stock perf\n"
		"  count     run a command and count events\n"
		"  capture   write the machine out as a snapshot\n"
		"  lint      check the PMUs' files in sysfs, for driver authors\n"
		"  machines  the catalogue of machines that need no capture\n"
		"\n"
		"Examples:\n"
		"  " PROGRAM " 'task-clock,msr/tsc/'\n"
		"  " PROGRAM " --machine @apple-m1 -v apple_icestorm_pmu/hw:cycles/\n"
		"  " PROGRAM " --machine @icelake -M TopdownL2\n"
		"\n"
		"Exit status: 0 resolved, 1 rejected, 2 bad usage or an unreadable machine.\n",
};

const struct command plan_command = {
	.name = "plan",
	.options = option_table,
	.run = run,
	.takes_fleet = true,
	.takes_events = true,
	.plans = true,
	.help = "Usage: " PROGRAM " plan [OPTIONS] [-e] STRING...\n"
		"\n"
		"Packs events tightly into groups that open and run, and shows the counter\n"
		"that each takes and its share of the time. Braces keep events together.\n"
		"\n"
		"  --every-group STRING  repeat these events in every group of their PMU\n"
		"  --emit                print the plan as a string for an unmodified perf\n"
		"  -a, --all-cpus        the events will count whole CPUs, and not a task\n"
		"  --probe               open each group on the live kernel and show its answer\n"
		"  -v, --verbose         show each event's attr\n"
		"\n"
		"The other options are those of '" PROGRAM " --help'.\n"
		"\n"
		"Example:\n"
		"  " PROGRAM " plan --machine @icelake --every-group cycles --from my.txt\n",
};
