/* machines: the catalogue. */
#include "cli/catalogue.h"
#include "cli/commands.h"
#include "cli/terminal.h"

static void print_table(struct catalogue catalogue)
{
	for (size_t i = 0; i < catalogue.count; i++) {
		const struct entry *entry = &catalogue.entries[i];

		say(stdout, "@%-17s %-9s %s%s\n", entry->name, entry->kernel, entry->about,
		    *entry->reconstructed ? " *" : "");
	}
	putchar('\n');
	say_wrapped(
		stdout, 0, 0,
		"Each was captured from the drivers of that Linux, over stubbed registers. Its core PMUs, "
		"encodings and verdicts are those of the real CPU. A real machine has other PMU numbers "
		"(and so other attr types and extended types), CPU lists, uncore PMUs and tracepoints, "
		"and may have SMT or the NMI watchdog off. For those, run 'capture' on it. Where there is "
		"a *, some PMUs that no lab shows were written from the drivers' source.");
}

static void print_as_json(struct catalogue catalogue)
{
	json_t *machines = must(json_array());

	for (size_t i = 0; i < catalogue.count; i++) {
		const struct entry *entry = &catalogue.entries[i];

		json_array_append_new(machines,
				      json_pack("{sosososo}", "name", json_text(entry->name),
						"description", json_text(entry->about), "kernel",
						json_text(entry->kernel), "reconstructed",
						json_text(entry->reconstructed)));
	}
	print_json(stdout, json_pack("{sbso}", "ok", true, "machines", machines));
	putchar('\n');
}

static int run(const struct settings *settings)
{
	struct catalogue catalogue;

	if (settings->operands.count)
		usage_error(settings, "machines takes no operand");
	catalogue = read_catalogue();
	if (settings->json)
		print_as_json(catalogue);
	else if (!settings->names_only)
		print_table(catalogue);
	else
		for (size_t i = 0; i < catalogue.count; i++)
			say(stdout, "@%s\n", catalogue.entries[i].name);
	free_catalogue(catalogue);
	return EXIT_RESOLVED;
}

const struct command machines_command = {
	.name = "machines",
	.options = "ENjn",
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
