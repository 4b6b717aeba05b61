/* lint: checks the PMUs' files in sysfs. */
#include "cli/cli.h"

#include <unistd.h>

/* A script may take any output for a fault. */
static void print_lint_verdict(const struct settings *settings, const struct ppe_result *result)
{
	const size_t count = ppe_result_diagnostic_count(result);

	(void)settings;
	if (isatty(STDOUT_FILENO))
		print_last_line(stdout,
				!count		      ? LEVEL_OK :
				ppe_result_ok(result) ? LEVEL_WARNING :
							LEVEL_ERROR,
				count ? format_text("%zu fault%s", count, count == 1 ? "" : "s") :
					format_text("no fault in the PMUs' files"));
}

static int run(const struct settings *settings)
{
	struct ppe_machine *machine;
	struct ppe_result *result;
	struct ppe_error error;

	if (settings->operands.count)
		usage_error(settings, "lint takes no operand; a machine goes after --machine");
	machine = open_machine(settings, 0);
	or_die(ppe_lint(machine, settings->strict ? PPE_STRICT : 0, &result, &error), &error);
	return finish_command(settings, machine, result, NULL);
}

static const struct option_row option_table[] = {
	MACHINE_OPTION, TABLE_OPTIONS, STRICT_OPTION, JSON_OPTION, { 0 },
};

const struct command lint_command = {
	.name = "lint",
	.options = option_table,
	.run = run,
	.print_verdict = print_lint_verdict,
	.shows_every_pmu = true,
	.help = "Usage: " PROGRAM " lint [--machine PATH] [--strict] [--json]\n"
		"\n"
		"Checks the PMUs' files in sysfs against the kernel's ABI documents, and against\n"
		"what perf can use. If all is well, it says so only on a terminal. The status is\n"
		"1 if perf cannot use something.\n"
		"\n"
		"  --machine PATH  check this directory, snapshot or paste\n"
		"  --strict        warnings are errors\n"
		"  --json          print JSON\n"
		"\n"
		"Example:\n"
		"  " PROGRAM " lint --strict --machine new-board.txt\n",
};
