#include "cli/commands.h"
#include "cli/options.h"
#include "cli/terminal.h"

#include <errno.h>
#include <string.h>

static const struct command *const commands[] = { &count_command,   &capture_command,
						  &list_command,    &decode_command,
						  &fix_command,	    &machines_command,
						  &complete_command };

int main(int argc, char **argv)
{
	struct settings settings = { .command = &resolve_command };
	int status;

	for (size_t i = 0; argc > 1 && i < COUNT_OF(commands); i++)
		if (!strcmp(argv[1], commands[i]->name))
			settings.command = commands[i];
	if (settings.command->name)
		parse_options(argc - 1, argv + 1, &settings);
	else
		parse_options(argc, argv, &settings);
	status = settings.command->run(&settings);
	free_settings(&settings);
	if (fflush(stdout) || ferror(stdout))
		die("cannot write the output: %s", strerror(errno));
	return status;
}
