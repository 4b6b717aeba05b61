#include "cli/commands.h"
#include "cli/terminal.h"
#include "cli/version.h"

#include <errno.h>
#include <string.h>
#include <strings.h>

static const struct command *const commands[] = {
	&count_command,	   &capture_command,  &list_command, &decode_command, &fix_command,
	&machines_command, &complete_command, &lint_command, &perf_command,   &plan_command,
};

/* By one letter more, less or changed, or by two that are swapped. */
static bool differs_by_a_slip(const char *word, const char *name)
{
	for (; *word && *word == *name; word++)
		name++;
	return (*word && !strcmp(word + 1, name)) || (*name && !strcmp(word, name + 1)) ||
	       (*word && *name &&
		(!strcmp(word + 1, name + 1) ||
		 (word[0] == name[1] && word[1] == name[0] && !strcmp(word + 2, name + 2))));
}

static char *hint_for(const char *word)
{
	if (!strcmp(word, "help") || !strcmp(word, "version"))
		return format_text("'%s' is no command; did you mean '" PROGRAM " --%s'?", word,
				   word);
	if (!strcmp(word, "stat") || !strcmp(word, "record"))
		return format_text("'%s' is no command; to check one of perf's, write '" PROGRAM
				   " perf %s ...'",
				   word, word);
	for (size_t i = 0; i < COUNT_OF(commands); i++)
		if (!strcasecmp(word, commands[i]->name) ||
		    differs_by_a_slip(word, commands[i]->name))
			return format_text("'%s' is no command; did you mean '%s'?", word,
					   commands[i]->name);
	return NULL;
}

int main(int argc, char **argv)
{
	struct settings settings = { .command = &resolve_command };
	int word = find_first_word(argc, argv), status;

	for (size_t i = 0; word && i < COUNT_OF(commands); i++)
		if (!strcmp(argv[word], commands[i]->name))
			settings.command = commands[i];
	if (settings.command->name)
		memmove(&argv[word], &argv[word + 1], (argc-- - word) * sizeof(*argv));
	else if (word)
		settings.hint = hint_for(argv[word]);
	parse_options(argc, argv, &settings);
	if (settings.version)
		print_version(&settings);
	status = settings.version ? EXIT_RESOLVED : settings.command->run(&settings);
	free_settings(&settings);
	if (fflush(stdout) || ferror(stdout))
		die("cannot write the output: %s", strerror(errno));
	return status;
}
