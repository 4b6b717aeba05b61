/* machines: the catalogue. */
#include "cli/cli.h"

#include <stdlib.h>

/* This command's own options. */
static struct {
	bool names_only;
} own;

static void print_entry(const struct ppe_catalogue_entry *entry)
{
	const int column =
		say(stdout, "@%-20s %-5s ", entry->name, entry->is_guest ? "guest" : "metal");
	char *text = format_text("%s%s", entry->description, *entry->reconstructed ? " *" : "");

	say_wrapped(stdout, column, column, text);
	free(text);
	if (given.verbose)
		print_line(4, format_text("%s. Captured on Linux %s.%s%s", entry->evidence,
					  entry->kernel,
					  *entry->reconstructed ? " Reconstructed: " : "",
					  entry->reconstructed));
}

static void print_catalogue(const struct ppe_catalogue *catalogue)
{
	const struct ppe_catalogue_entry *entry;

	for (size_t i = 0; (entry = ppe_catalogue_at(catalogue, i)); i++)
		print_entry(entry);
	putchar('\n');
	say_wrapped(
		stdout, 0, 0,
		"Each was captured from Linux's drivers over stubbed registers, and none on hardware. "
		"--kernel gives an older kernel's answers. A real machine has other PMU numbers, CPUs, "
		"uncore PMUs and tracepoints, and a guest has counters of its own, so an answer says "
		"when it assumes those. Where there is a *, some PMUs were written from the drivers' "
		"source. -v gives the evidence for each.");
}

static void print_as_json(const struct ppe_catalogue *catalogue)
{
	const struct ppe_catalogue_entry *entry;
	json_t *machines = must(json_array());

	for (size_t i = 0; (entry = ppe_catalogue_at(catalogue, i)); i++)
		json_add(machines, json_pack("{so so so so so sb}", "name", json_text(entry->name),
					     "description", json_text(entry->description), "kernel",
					     json_text(entry->kernel), "reconstructed",
					     json_text(entry->reconstructed), "evidence",
					     json_text(entry->evidence), "guest", entry->is_guest));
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
		print_catalogue(catalogue);
	else
		for (size_t i = 0; (entry = ppe_catalogue_at(catalogue, i)); i++)
			say(stdout, "@%s\n", entry->name);
	ppe_catalogue_close(catalogue);
	free(folder);
	return EXIT_RESOLVED;
}

static const struct option_row option_table[] = {
	TABLE_OPTIONS, JSON_OPTION, VERBOSE_OPTION, { "names", .flag = &own.names_only }, { 0 },
};

const struct command machines_command = {
	.name = "machines",
	.options = option_table,
	.run = run,
	.help = "Usage: " PROGRAM " machines [-v | --names | --json]\n"
		"\n"
		"Lists the machines that come with the tool. --machine @NAME answers for one,\n"
		"with no capture.\n"
		"\n"
		"  -v        also the evidence for each\n"
		"  --names   names alone, one a line\n"
		"  --json    print JSON\n"
		"\n"
		"Example:\n"
		"  " PROGRAM " --machine @zen4 LLC-loads\n",
};
