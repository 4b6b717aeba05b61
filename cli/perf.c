/* perf: checks a whole command line of perf, without running it. */
#include "cli/cli.h"

#include <errno.h>
#include <stdlib.h>

const char *installed_perf_version(const struct settings *settings,
				   const struct ppe_machine *machine)
{
	static char version[64];
	FILE *perf;

	if (settings->perf_version || !ppe_machine_is_live(machine))
		return NULL;
	/* NOLINTNEXTLINE(cert-env33-c): the command is a constant. */
	perf = popen("perf --version 2>/dev/null </dev/null", "re");
	if (perf && fscanf(perf, "perf version %63s", version) != 1)
		*version = '\0';
	if (perf)
		pclose(perf);
	return *version ? version : NULL;
}

static struct ppe_result *check_command(const struct settings *settings,
					struct ppe_machine *machine, const void *unused)
{
	struct ppe_options options = resolve_options(settings);
	struct ppe_perf_options perf_options = { .size = sizeof(perf_options),
						 .literals = settings->literals.items,
						 .version = settings->perf_version,
						 .installed_version = installed_perf_version(
							 settings, machine) };
	struct strings own_options = { 0 };
	struct ppe_result *result;
	struct ppe_error error;
	int status;

	(void)unused;
	options.flags |= PPE_DESCRIBE;
	for (const struct option_row *row = settings->command->options; row->name; row++)
		append_string(&own_options, format_text("--%s", row->name));
	perf_options.own_options = own_options.items;
	status = ppe_check_perf_command(machine, settings->operands.items, &options, &perf_options,
					&result, &error);
	if (status == -EINVAL)
		usage_error(settings, "%s", error.message);
	or_die(status, &error);
	free_strings(&own_options);
	return result;
}

static int run(const struct settings *as_given)
{
	const struct question question = { .ask = check_command,
					   .put_cells = put_events,
					   .put_json = put_plan,
					   .verdicts = verdicts_of_events };
	struct settings settings = *as_given;
	struct ppe_machine *machine;
	struct ppe_result *result;
	json_t *more;

	if (!settings.operands.count)
		usage_error(&settings, "no command of perf is given");
	settings.has_table = true;
	if (settings.is_fleet)
		return ask_fleet(&settings, &question);
	machine = open_machine(&settings, 0);
	result = check_command(&settings, machine, NULL);
	more = must(json_object());
	if (settings.json) {
		put_plan(more, result);
	} else {
		print_metrics(&settings, result);
		print_events(&settings, result);
	}
	return finish_command(&settings, machine, result, more);
}

static const struct option_row option_table[] = {
	MACHINE_OPTION, TABLE_OPTIONS,	DESCRIPTION_OPTIONS, RESOLVE_OPTIONS, JSON_OPTION,
	VERBOSE_OPTION, LITERAL_OPTION, PERF_VERSION_OPTION, { 0 },
};

const struct command perf_command = {
	.name = "perf",
	.options = option_table,
	.run = run,
	.runs_program = true,
	.takes_fleet = true,
	.print_verdict = print_verdict,
	.help = "Usage: " PROGRAM " [OPTIONS] [sudo ...] perf stat|record|top|mem|c2c ...\n"
		"       " PROGRAM " [OPTIONS] 'A WHOLE COMMAND LINE'\n"
		"\n"
		"Shows what an unmodified perf would finally open for this command, how long each\n"
		"event would run, and a corrected command if it has a mistake. The command is not\n"
		"run. The status is 1 if perf would stop. A note names whatever is not checked.\n"
		"\n"
		"  --perf-version RELEASE  the perf, such as 6.1; or linked, for one that is built\n"
		"                  with this library. The default is the installed perf on this\n"
		"                  machine, and for any other its kernel's version.\n"
		"  --machine, --events, --no-events, --cpuid, --kernel, --counters, --strict,\n"
		"  --keep-going, -v, --json,\n"
		"  --literal       as when resolving; all of these go before the command\n"
		"\n"
		"Examples:\n"
		"  " PROGRAM " sudo perf stat -a -e cycles -e power/energy-pkg/ -- make\n"
		"  " PROGRAM " --machine @zen4 --perf-version 6.1 'perf record -b ./server'\n",
};
