/* Finds the command, answers --version, and ends a command that has one result. */
#include "cli/cli.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static void print_vendor_table(struct ppe_machine *machine)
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

static void print_version(const struct settings *settings)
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
		print_vendor_table(machine);
	ppe_machine_close(machine);
	free(found);
}

static const struct command *const commands[] = {
	&count_command,
	&capture_command,
	&list_command,
	&decode_command,
	&fix_command,
	&machines_command,
	&complete_command,
	&lint_command,
	&perf_command,
	&plan_command,
	NULL,
};

static char *hint_for(const char *word)
{
	const char *names[COUNT_OF(commands)] = { 0 }, *closest;

	if (!strcmp(word, "help") || !strcmp(word, "version"))
		return format_text("'%s' is no command; did you mean '" PROGRAM " --%s'?", word,
				   word);
	if (!strcmp(word, "stat") || !strcmp(word, "record") || !strcmp(word, "top"))
		return format_text("'%s' is no command; to check one of perf's, write '" PROGRAM
				   " perf %s ...'",
				   word, word);
	for (size_t i = 0; commands[i]; i++)
		names[i] = commands[i]->name;
	closest = ppe_closest_name(word, names);
	return closest ? format_text("'%s' is no command; did you mean '%s'?", word, closest) :
			 NULL;
}

int finish_command(const struct settings *settings, struct ppe_machine *machine,
		   struct ppe_result *result, json_t *more)
{
	int status = ppe_result_ok(result) ? EXIT_RESOLVED : EXIT_REJECTED;

	if (settings->json) {
		print_result_json(stdout, settings, result, more);
		putchar('\n');
	} else {
		print_diagnostics(settings, result);
		if (ppe_result_command(result))
			say(stderr, "corrected: %s\n", ppe_result_command(result));
		if (settings->command->print_verdict)
			settings->command->print_verdict(settings, result);
		json_decref(more);
	}
	ppe_result_free(result);
	ppe_machine_close(machine);
	return status;
}

int main(int argc, char **argv)
{
	int word, status = EXIT_RESOLVED;

	given.command = &resolve_command;
	word = find_first_word(argc, argv, commands);
	for (size_t i = 0; word && commands[i]; i++)
		if (!strcmp(argv[word], commands[i]->name))
			given.command = commands[i];
	if (given.command->name)
		memmove(&argv[word], &argv[word + 1], (argc-- - word) * sizeof(*argv));
	else if (word && ppe_is_perf_command((const char *const *)&argv[word]))
		given.command = &perf_command;
	else if (word)
		given.hint = hint_for(argv[word]);
	parse_options(argc, argv, commands);
	if (given.command->takes_fleet)
		expand_folders(&given);
	if (given.version)
		print_version(&given);
	else
		status = given.command->run(&given);
	if (fflush(stdout) || ferror(stdout))
		die("cannot write the output: %s", strerror(errno));
	return status;
}
