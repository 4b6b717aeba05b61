/* perf: checks a whole command line of perf stat or perf record, without running it. */
#include "cli/cli.h"

#include <errno.h>
#include <stdlib.h>

static struct ppe_result *check_command(const struct settings *settings,
					struct ppe_machine *machine)
{
	const struct ppe_options options = resolve_options(settings);
	struct ppe_perf_options perf_options = { .size = sizeof(perf_options),
						 .literals = settings->literals.items };
	struct strings own_options = { 0 };
	struct ppe_result *result;
	struct ppe_error error;
	int status;

	for (const struct option_row *row = settings->command->options; row->name; row++)
		append_string(&own_options, format_text("--%s", row->name));
	perf_options.own_options = own_options.items;
	status = ppe_check_perf_command(machine, settings->operands.items, &options, &perf_options,
					&result, &error);
	if (status == -EINVAL)
		usage_error(settings, "%s", error.message);
	or_die(status, &error);
	for (size_t i = 0; i < own_options.count; i++)
		free((char *)own_options.items[i]);
	free(own_options.items);
	return result;
}

static int run(const struct settings *settings)
{
	json_t *more = must(json_object());
	struct ppe_machine *machine;
	struct ppe_result *result;

	if (!settings->operands.count)
		usage_error(settings, "only perf stat and perf record can be checked");
	machine = open_machine(settings, 0);
	result = check_command(settings, machine);
	if (!settings->json) {
		print_metrics(settings, result);
		print_events(settings, result);
	} else if (ppe_result_is_plan(result)) {
		put_metrics(more, result, NULL);
		json_put(more, "plan", plan_json(result));
	}
	return finish_command(settings, machine, result, more);
}

static const struct option_row option_table[] = {
	MACHINE_OPTION, TABLE_OPTIONS,	DESCRIPTION_OPTIONS, RESOLVE_OPTIONS,
	JSON_OPTION,	VERBOSE_OPTION, LITERAL_OPTION,	     { 0 },
};

const struct command perf_command = {
	.name = "perf",
	.options = option_table,
	.run = run,
	.runs_program = true,
	.help = "Usage: " PROGRAM " [OPTIONS] perf stat|record ARGUMENT...\n"
		"\n"
		"Shows the events that this command would open, and what the kernel would say of\n"
		"them. Nothing is run. It follows -e, -M, --topdown, -a, -C, -p, -t, -d,\n"
		"--cputype, --all-user, --all-kernel, -c, -F, -g, --call-graph, -b, -j and the\n"
		"default events, and names any other option that changes what is opened.\n"
		"\n"
		"  --machine, --events, --no-events, --cpuid, --kernel, --counters, --strict,\n"
		"  --keep-going, -v, --json,\n"
		"  --literal       as when resolving; they go before the word perf\n"
		"\n"
		"Examples:\n"
		"  " PROGRAM " perf stat -a -e cycles -e power/energy-pkg/ -- make\n"
		"  " PROGRAM " --machine @zen4 perf record -b -F 999 ./server\n",
};
