/* fix: migrates a string from stock perf or another tool. */
#include "cli/cli.h"

#include <stdlib.h>
#include <string.h>

static int run(const struct settings *settings)
{
	struct ppe_options options = resolve_options(settings);
	char *text = event_text(settings, &options), *rest, *line;
	struct ppe_machine *machine = open_machine(settings, 0);
	struct ppe_result *result;
	struct ppe_error error;

	or_die(ppe_migrate(machine, text, &options, &result, &error), &error);
	free(text);
	text = must(strdup(ppe_result_output(result) ? ppe_result_output(result) : ""));
	/* Line by line, so that a file of events comes out as a file again. */
	for (line = text; !settings->json && *line; line = rest) {
		char *end = line + strcspn(line, "\r\n");

		rest = end + (end[0] == '\r' && end[1] == '\n' ? 2 : *end != '\0');
		*end = '\0';
		for (char *tab = line; (tab = strchr(tab, '\t'));)
			*tab = ' ';
		say(stdout, "%s\n", line);
	}
	free(text);
	return finish_command(settings, machine, result, NULL);
}

static const struct option_row option_table[] = {
	MACHINE_OPTION, TABLE_OPTIONS, DESCRIPTION_OPTIONS,
	EVENT_OPTIONS,	JSON_OPTION,   { "record", .flag = &given.record },
	{ 0 },
};

const struct command fix_command = {
	.name = "fix",
	.options = option_table,
	.run = run,
	.takes_events = true,
	.help = "Usage: " PROGRAM " fix [OPTIONS] STRING\n"
		"\n"
		"Prints the string migrated from stock perf, libpfm4 or Intel's tools. Only\n"
		"certain fixes are applied; the others are listed on standard error. The status\n"
		"is 1 if the new string still does not resolve. Stock perf rejects the hw: that\n"
		"it may have; --emit spells it for stock perf.\n"
		"\n"
		"  --machine, --events, --no-events, --cpuid, --kernel, --counters, --from,\n"
		"  --record, --foreign, --json\n"
		"                  as when resolving\n"
		"\n"
		"Examples:\n"
		"  " PROGRAM " fix cpu_core/cycles/          prints cpu_core/hw:cycles/\n"
		"  " PROGRAM " fix --from old.txt > new.txt\n",
};
