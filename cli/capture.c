/* capture: writes the machine out as a snapshot. */
#include "cli/cli.h"

/* This command's own options. */
static struct {
	const char *output;
} own;

static int run(const struct settings *settings)
{
	struct ppe_machine *machine;
	struct ppe_result *result;
	struct ppe_error error;

	if (settings->operands.count)
		usage_error(settings, "capture takes no operand; a directory goes after -o");
	machine = open_machine(settings, 0);
	or_die(ppe_capture(machine, own.output, &result, &error), &error);
	if (!settings->json && !own.output)
		fputs(ppe_result_output(result), stdout);
	return finish_command(settings, machine, result, NULL);
}

static const struct option_row option_table[] = {
	MACHINE_OPTION, TABLE_OPTIONS, JSON_OPTION, { "output", 'o', .text = &own.output }, { 0 },
};

const struct command capture_command = {
	.name = "capture",
	.options = option_table,
	.run = run,
	.shows_every_pmu = true,
	.help = "Usage: " PROGRAM " capture [-o DIR] [--machine PATH] [--json]\n"
		"\n"
		"Writes the machine's PMUs, CPU identity and topology, tracepoint ids and perf\n"
		"settings as a snapshot for --machine. It needs no root, and records no host\n"
		"name or serial number.\n"
		"\n"
		"  -o DIR          create a directory tree, and not one file on standard output\n"
		"  --machine PATH  convert this directory, snapshot or paste\n"
		"  --json          print JSON, with the snapshot under \"output\"\n"
		"\n"
		"Examples:\n"
		"  " PROGRAM " capture > laptop.txt\n"
		"  " PROGRAM " capture --machine mail.txt -o reporter\n",
};
