/* machines: the catalogue. */
#include "cli/cli.h"

#include <stdlib.h>

/* This command's own options. */
static struct {
	bool names_only;
} own;

static void print_table(const struct ppe_catalogue *catalogue)
{
	const struct ppe_catalogue_entry *entry;

	for (size_t i = 0; (entry = ppe_catalogue_at(catalogue, i)); i++)
		say(stdout, "@%-17s %-9s %s%s\n", entry->name, entry->kernel, entry->description,
		    *entry->reconstructed ? " *" : "");
	putchar('\n');
	say_wrapped(
		stdout, 0, 0,
		"Each was captured from the drivers of that Linux, over stubbed registers. Its core PMUs, "
		"encodings and verdicts are those of the real CPU. A real machine has other PMU numbers "
		"(and so other attr types and extended types), CPU lists, uncore PMUs and tracepoints, "
		"and may have SMT or the NMI watchdog off. For those, run 'capture' on it. Where there is "
		"a *, some PMUs that no lab shows were written from the drivers' source.");
}

static void print_as_json(const struct ppe_catalogue *catalogue)
{
	const struct ppe_catalogue_entry *entry;
	json_t *machines = must(json_array());

	for (size_t i = 0; (entry = ppe_catalogue_at(catalogue, i)); i++)
		json_add(machines, json_pack("{sosososo}", "name", json_text(entry->name),
					     "description", json_text(entry->description), "kernel",
					     json_text(entry->kernel), "reconstructed",
					     json_text(entry->reconstructed)));
	print_json(stdout, json_pack("{sbso}", "ok", true, "machines", machines));
	putchar('\n');
}

static int run(const struct settings *settings)
{
	const struct ppe_catalogue_entry *entry;
	struct ppe_catalogue *catalogue;
	struct ppe_error error;
	char *folder;

	if (settings->operands.count)
		usage_error(settings, "machines takes no operand");
	folder = near_program("machines");
	or_die(ppe_catalogue_open(folder, &catalogue, &error), &error);
	if (settings->json)
		print_as_json(catalogue);
	else if (!own.names_only)
		print_table(catalogue);
	else
		for (size_t i = 0; (entry = ppe_catalogue_at(catalogue, i)); i++)
			say(stdout, "@%s\n", entry->name);
	ppe_catalogue_close(catalogue);
	free(folder);
	return EXIT_RESOLVED;
}

static const struct option_row option_table[] = {
	TABLE_OPTIONS,
	JSON_OPTION,
	{ "names", .flag = &own.names_only },
	{ 0 },
};

const struct command machines_command = {
	.name = "machines",
	.options = option_table,
	.run = run,
	.help = "Usage: " PROGRAM " machines [--names | --json]\n"
		"\n"
		"Lists the machines that come with the tool. --machine @NAME answers for one,\n"
		"with no capture.\n"
		"\n"
		"  --names   names alone, one a line\n"
		"  --json    print JSON\n"
		"\n"
		"Example:\n"
		"  " PROGRAM " --machine @zen4 LLC-loads\n",
};
