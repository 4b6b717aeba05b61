#include "cli/commands.h"
#include "cli/finish.h"
#include "cli/input.h"
#include "cli/log-machine.h"
#include "cli/show-decoded.h"
#include "cli/terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* "-" for standard input, or NULL if the operands are the text itself. */
static const char *file_named(const struct settings *settings)
{
	const struct strings *operands = &settings->operands;

	if (settings->from && operands->count)
		usage_error(settings, "give the text on the command line or with --from, not both");
	if (!settings->from && !operands->count && isatty(STDIN_FILENO))
		usage_error(settings, "nothing to decode is given");
	if (!operands->count)
		return settings->from ? settings->from : "-";
	/* A bare word is an event, whatever files there are. */
	if (operands->count == 1 &&
	    (!strcmp(operands->items[0], "-") ||
	     (strpbrk(operands->items[0], "./") && !access(operands->items[0], F_OK))))
		return operands->items[0];
	return NULL;
}

static struct ppe_log *read_log(const struct settings *settings, const char *path)
{
	bool is_input = !strcmp(path, "-");
	int fd = is_input ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
	/* perf record --threads writes a folder, whose header is in this file. */
	int inside = is_input || fd < 0 ? -1 : openat(fd, "data", O_RDONLY | O_CLOEXEC);
	struct ppe_error error;
	struct ppe_log *log;

	if (fd < 0)
		die("cannot read %s: %s", path, strerror(errno));
	if (is_input && settings->machines.count && !strcmp(settings->machines.items[0], "-"))
		usage_error(settings, "standard input cannot hold both the machine and the text");
	or_die(ppe_log_read(inside < 0 ? fd : inside, is_input ? "standard input" : path, &log,
			    &error),
	       &error);
	if (inside >= 0)
		close(inside);
	if (!is_input)
		close(fd);
	return log;
}

static struct ppe_log *log_of_words(const struct strings *words)
{
	struct ppe_error error;
	struct ppe_log *log;
	char *text = NULL;

	for (size_t i = 0; i < words->count; i++)
		extend_text(&text, "%s%s", i ? "\n" : "", words->items[i]);
	or_die(ppe_log_from_text(text, &log, &error), &error);
	free(text);
	return log;
}

static int run(const struct settings *settings)
{
	const char *path = file_named(settings);
	struct ppe_log *log = path ? read_log(settings, path) : log_of_words(&settings->operands);
	struct settings with_lines = *settings;
	struct ppe_result *result;
	struct ppe_error error;
	uint64_t flags;
	struct ppe_machine *machine = open_machine_for_log(settings, log, &flags);

	or_die(ppe_decode_log(machine, log, flags, &result, &error), &error);
	ppe_log_free(log);
	with_lines.from = path && !strcmp(path, "-") ? "stdin" : path;
	if (!settings->json)
		print_decoded(result);
	return finish_command(&with_lines, machine, result, NULL);
}

const struct command decode_command = {
	.name = "decode",
	.options = "mENijf",
	.run = run,
	.describes_events = true,
	.lists_fields = true,
	.help = "Usage: " PROGRAM " decode [OPTIONS] [TEXT... | FILE]\n"
		"\n"
		"Names the events in a log or a perf.data, and says why each failed call failed.\n"
		"It reads the output of strace, `perf stat -vv`, `perf evlist -v` and\n"
		"`perf report --header`, an attr's fields, a raw code, or TYPE:CONFIG. With no\n"
		"operand, it reads standard input. With no --machine, a log that names its CPU\n"
		"or its PMUs chooses a machine from the catalogue.\n"
		"\n"
		"  --from FILE   read FILE, whatever its name\n"
		"  --machine, --events, --no-events, --cpuid, --json   as when resolving\n"
		"\n"
		"Examples:\n"
		"  " PROGRAM " decode r20d1\n"
		"  " PROGRAM " decode perf.data\n"
		"  strace -f -v -e perf_event_open ./profiler 2>&1 | " PROGRAM " decode\n",
};
