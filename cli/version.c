#include "cli/version.h"

#include "cli/installed.h"
#include "cli/terminal.h"

#include <stdlib.h>

static void print_table(struct ppe_machine *machine)
{
	const char *source = ppe_machine_table_source(machine, 0);

	if (!ppe_machine_table(machine)) {
		puts("vendor table: none");
		return;
	}
	say(stdout, "vendor table: %s\n", ppe_machine_table(machine));
	if (!source)
		puts("  made from: it is too old to say");
	for (size_t i = 0; (source = ppe_machine_table_source(machine, i)); i++) {
		int indent = printf("  made from: ");

		say_wrapped(stdout, indent, indent, source);
	}
}

void print_version(const struct settings *settings)
{
	char *found = near_program("events.ppe");
	const struct ppe_machine_options options = {
		.size = sizeof(options),
		.flags = settings->no_events ? PPE_MACHINE_NO_TABLE : 0,
		.events_table = settings->events_table,
		.installed_table = found,
	};
	struct ppe_machine *machine;
	struct ppe_error error;

	printf(PROGRAM " %s\n", ppe_version());
	if (ppe_machine_open(&options, &machine, &error))
		say(stdout, "vendor table: %s\n", error.message);
	else
		print_table(machine);
	ppe_machine_close(machine);
	free(found);
}
