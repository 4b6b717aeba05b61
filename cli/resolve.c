/* The commands that answer for event strings: the one that needs no word, and `plan`. */
#include "cli/commands.h"
#include "cli/diagnostics.h"
#include "cli/fleet.h"
#include "cli/input.h"
#include "cli/json-answer.h"
#include "cli/machine-folder.h"
#include "cli/plan-answer.h"
#include "cli/request.h"
#include "cli/show.h"
#include "cli/terminal.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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

static int answer(const struct settings *settings, struct ppe_machine *machine, const char *text,
		  const struct ppe_options *options)
{
	struct ppe_result *result = resolve_or_plan(settings, machine, text, options, 0);
	int status = ppe_result_ok(result) ? 0 : PPE_REJECTED;
	json_t *more = settings->json ? must(json_object()) : NULL;

	if (is_planning(settings) && !answer_with_plan(settings, result, more))
		status = PPE_REJECTED;
	if (!settings->json) {
		if (!settings->emit && !is_planning(settings))
			print_events(settings, result);
		else if (settings->emit && (ppe_result_output(result) || settings->batch))
			say(stdout, "%s\n",
			    ppe_result_output(result) ? ppe_result_output(result) : "");
		if (!is_slip_in_command(settings, result))
			print_diagnostics(settings, result);
	}
	if (is_slip_in_command(settings, result))
		complain("%s", settings->hint);
	if (settings->probe && !probe(result, more))
		status = PPE_REJECTED;
	if (settings->json) {
		print_result_json(stdout, settings, result, more);
		putchar('\n');
	}
	ppe_result_free(result);
	return status ? EXIT_REJECTED : EXIT_RESOLVED;
}

/* The other end may be waiting for the answers so far before it asks again. */
static ssize_t flush_and_read(void *unused, char *buffer, size_t size)
{
	(void)unused;
	fflush(stdout);
	return read(STDIN_FILENO, buffer, size);
}

/* Returns false at the end of the input. What a line has beyond the longest is dropped. */
static bool read_line(FILE *input, char *line, size_t *length)
{
	int c;

	*length = 0;
	while ((c = getc_unlocked(input)) != EOF && c != '\n')
		if (*length < LONGEST_LINE)
			line[(*length)++] = (char)c;
	if (ferror(input))
		die("cannot read standard input: %s", strerror(errno));
	*length -= *length && line[*length - 1] == '\r';
	line[*length] = '\0';
	return c != EOF || *length;
}

static int answer_lines(const struct settings *settings, struct ppe_machine *machine)
{
	struct ppe_options options = resolve_options(settings);
	FILE *input =
		must(fopencookie(NULL, "r", (cookie_io_functions_t){ .read = flush_and_read }));
	char *line = must(malloc(LONGEST_LINE + 1));
	static char output[64 << 10];
	int status = EXIT_RESOLVED;

	/* Filling the pipe wakes its reader less often, which gains 38% in `make bench`. */
	setvbuf(stdout, output, _IOFBF, sizeof(output));
	for (bool first = true; !ferror(stdout) && read_line(input, line, &options.text_length);
	     first = false) {
		size_t mark = first && !strncmp(line, "\xef\xbb\xbf", 3) ? 3 : 0;

		options.text_length -= mark;
		status |= answer(settings, machine, line + mark, &options);
	}
	fclose(input);
	free(line);
	return status;
}

static int answer_for_machines(struct settings *settings, bool has_folder)
{
	struct ppe_options options = resolve_options(settings);
	bool compares = has_folder || settings->machines.count > 1;
	struct ppe_machine *machine;
	char *text;
	int status;

	if (settings->batch && (settings->texts.count || settings->from))
		usage_error(settings, "--batch takes its strings from standard input");
	if (settings->probe && settings->machines.count)
		usage_error(settings, "--probe asks the live kernel, so it takes no --machine");
	if (compares && (settings->batch || settings->emit))
		usage_error(settings, "--batch and --emit take one --machine");
	if (settings->counts && (settings->batch || settings->emit))
		usage_error(settings, "--counts goes with neither --batch nor --emit");
	if (compares && is_planning(settings))
		usage_error(settings, "a plan is for one --machine");
	text = settings->batch ? NULL : event_text(settings, &options);
	settings->from_length = options.text_length;
	if (compares) {
		status = compare_machines(settings, text, options);
		free(text);
		return status;
	}
	machine = open_machine(settings, 0);
	status = text ? answer(settings, machine, text, &options) : answer_lines(settings, machine);
	ppe_machine_close(machine);
	free(text);
	return status;
}

static int run(const struct settings *settings)
{
	struct settings expanded = *settings;
	bool has_folder = expand_folders(settings, &expanded);
	int status = answer_for_machines(&expanded, has_folder);

	free_expanded(&expanded);
	return status;
}

#define OPTIONS "mENiefrsktjbvqwagMFlTcz"

const struct command resolve_command = {
	.options = OPTIONS,
	.run = run,
	.help = "Usage: " PROGRAM " [OPTIONS] [-e] STRING...\n"
		"       " PROGRAM " [OPTIONS] -M METRICS [--counts FILE]\n"
		"       " PROGRAM " COMMAND [OPTIONS] ...\n"
		"\n"
		"Shows the perf_event_attr groups that `perf -e` strings stand for, or why not.\n"
		"\n"
		"  --machine PATH   answer for a directory or snapshot (- is standard input), or\n"
		"                   for @NAME in the catalogue; repeat it, or name a folder of\n"
		"                   snapshots, for a grid of machines\n"
		"  --events TABLE   the vendor event table; --no-events uses none\n"
		"  --cpuid ID       the CPU's identity, such as GenuineIntel-6-8F-8 or a MIDR; of\n"
		"                   several machines, it describes the one that it follows\n"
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
		"  -v, --verbose    show each field's bits, and each uncore instance\n"
		"  --json           print JSON\n"
		"  --batch          answer each line of standard input\n"
		"  -h, --help       --version\n"
		"\n"
		"Metrics, with their formulas, their events and a plan for those:\n"
		"  -M, --metrics LIST    names of metrics or their groups, and NAME=FORMULA; or\n"
		"                        FILE.json for all the metrics in a file of perf's JSON\n"
		"  --metric-file FILE    define such a file's metrics, for -M to name\n"
		"  --literal NAME=VALUE  give a literal, such as num_packages=2\n"
		"  --thresholds          also plan what only their thresholds need\n"
		"  --counts FILE         compute them from what perf stat or count printed\n"
		"\n"
		"Commands, each with its own --help:\n"
		"  plan      pack events into the fewest groups that fit the counters\n"
		"  list      what the machine can count\n"
		"  decode    name the events in a log or a perf.data, and explain failed opens\n"
		"  perf      check a whole perf stat or perf record command line\n"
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
	.options = OPTIONS,
	.run = run,
	.plans = true,
	.help = "Usage: " PROGRAM " plan [OPTIONS] [-e] STRING...\n"
		"\n"
		"Packs events into the fewest groups that open and run, and shows the counter that\n"
		"each takes and each group's share of the time. Braces keep events together.\n"
		"\n"
		"  --every-group STRING  repeat these events in every group of their PMU\n"
		"  --emit                print the plan as a string for an unmodified perf\n"
		"  -a, --all-cpus        the events will count whole CPUs, and not a task\n"
		"  --probe               open each group on the live kernel and show its answer\n"
		"  -v, --verbose         show each event's encoding\n"
		"\n"
		"The other options are those of '" PROGRAM " --help'.\n"
		"\n"
		"Example:\n"
		"  " PROGRAM " plan --machine @icelake --every-group cycles --from events.txt\n",
};
