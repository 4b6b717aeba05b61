#include "cli/options.h"

#include "cli/terminal.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define FLAG(member) FLAG_OPTION, offsetof(struct settings, member)
#define TEXT(member) TEXT_OPTION, offsetof(struct settings, member)
#define LIST(member) LIST_OPTION, offsetof(struct settings, member)

#define SHORT_OPTIONS ":hVe:vaC:o:M:p:G:I:x:"

static const struct option_row {
	const char *name;
	char letter;
	enum { FLAG_OPTION, TEXT_OPTION, LIST_OPTION, ACTION } kind;
	size_t offset;
} rows[] = {
	{ "machine", 'm', LIST(machines) },
	{ "events", 'E', TEXT(events_table) },
	{ "no-events", 'N', FLAG(no_events) },
	{ "cpuid", 'i', TEXT(cpuid) },
	{ "event", 'e', LIST(texts) },
	{ "from", 'f', TEXT(from) },
	{ "record", 'r', FLAG(record) },
	{ "foreign", 'z', FLAG(foreign) },
	{ "strict", 's', FLAG(strict) },
	{ "keep-going", 'k', FLAG(keep_going) },
	{ "cputype", 't', TEXT(cputype) },
	{ "json", 'j', FLAG(json) },
	{ "batch", 'b', FLAG(batch) },
	{ "verbose", 'v', FLAG(verbose) },
	{ "probe", 'q', FLAG(probe) },
	{ "emit", 'w', FLAG(emit) },
	{ "every-group", 'g', LIST(every_group) },
	{ "metrics", 'L', FLAG(lists_metrics) },
	{ "metrics", 'M', LIST(metrics) },
	{ "metric-file", 'F', LIST(metric_files) },
	{ "literal", 'l', LIST(literals) },
	{ "thresholds", 'T', FLAG(thresholds) },
	{ "counts", 'c', TEXT(counts) },
	{ "all-cpus", 'a', FLAG(all_cpus) },
	{ "cpu", 'C', TEXT(cpus) },
	{ "pid", 'p', LIST(pids) },
	{ "cgroup", 'G', TEXT(cgroup) },
	{ "interval-print", 'I', TEXT(interval) },
	{ "field-separator", 'x', TEXT(separator) },
	{ "output", 'o', TEXT(output) },
	{ "pmu", 'P', TEXT(pmu) },
	{ "search", 'S', TEXT(search) },
	{ "names", 'n', FLAG(names_only) },
	{ "pmus", 'U', FLAG(pmus_only) },
	{ "deprecated", 'D', FLAG(all) },
	{ "help", 'h', ACTION, 0 },
	{ "version", 'V', FLAG(version) },
};

void append_string(struct strings *list, const char *item)
{
	list->items = must(realloc(list->items, (list->count + 2) * sizeof(*list->items)));
	list->items[list->count++] = item;
	list->items[list->count] = NULL;
}

static void apply(struct settings *settings, int letter)
{
	const struct option_row *row = rows;
	void *member;

	while (row->letter != letter)
		row++;
	member = (char *)settings + row->offset;
	if (row->kind == ACTION) {
		fputs(settings->command->help, stdout);
		free_settings(settings);
		exit(EXIT_RESOLVED);
	}
	if (letter != 'V' && !strchr(settings->command->options, letter))
		usage_error(settings, "--%s is not an option of this command", row->name);
	if (letter == 'm')
		append_string(&settings->cpuids, NULL);
	if (letter == 'i' && settings->machines.count)
		member = &settings->cpuids.items[settings->machines.count - 1];
	if (row->kind == FLAG_OPTION)
		*(bool *)member = true;
	else if (row->kind == LIST_OPTION)
		append_string(member, optarg);
	else if (*(const char **)member)
		usage_error(settings, "--%s is given twice", row->name);
	else
		*(const char **)member = optarg;
}

/* --metrics takes names, except for `list`. So a command's own options hide their namesakes. */
static bool is_hidden(const struct option_row *row, const char *own_letters)
{
	for (const struct option_row *other = rows; other < rows + COUNT_OF(rows); other++)
		if (other != row && !strcmp(other->name, row->name))
			return strchr(own_letters, other->letter) ||
			       (!strchr(own_letters, row->letter) && other > row);
	return false;
}

static void start_getopt(struct option options[COUNT_OF(rows) + 1], const char *own_letters)
{
	for (size_t i = 0; i < COUNT_OF(rows); i++)
		if (!is_hidden(&rows[i], own_letters))
			*options++ = (struct option){ .name = rows[i].name,
						      .has_arg = rows[i].kind == TEXT_OPTION ||
								 rows[i].kind == LIST_OPTION,
						      .val = (unsigned char)rows[i].letter };
	*options = (struct option){ 0 };
	optind = 0;
}

int find_first_word(int argc, char **argv)
{
	struct option options[COUNT_OF(rows) + 1];
	int next = 1;

	start_getopt(options, "");
	while (getopt_long(argc, argv, "+" SHORT_OPTIONS, options, NULL) != -1)
		next = optind;
	/* Otherwise getopt has passed a "--". */
	return optind == next && next < argc ? next : 0;
}

bool is_own_option(const struct settings *settings, const char *word)
{
	for (size_t i = 0; i < COUNT_OF(rows); i++)
		if (!strncmp(word, "--", 2) && !strcmp(word + 2, rows[i].name))
			return strchr(settings->command->options, rows[i].letter);
	return false;
}

/* With one machine, the place of --cpuid does not matter. */
static void settle_cpuid(struct settings *settings)
{
	if (settings->cpuid && settings->machines.count > 1)
		usage_error(
			settings,
			"with several machines, --cpuid must follow the --machine that it describes");
	if (settings->machines.count != 1)
		return;
	if (settings->cpuid && settings->cpuids.items[0])
		usage_error(settings, "--cpuid is given twice");
	if (settings->cpuid)
		settings->cpuids.items[0] = settings->cpuid;
	settings->cpuid = settings->cpuids.items[0];
}

void parse_options(int argc, char **argv, struct settings *settings)
{
	const struct command *command = settings->command;
	/* "-" keeps operands in their place among the -e strings; "+" stops at the first. */
	const char *letters = command->runs_program ? "+" SHORT_OPTIONS : "-" SHORT_OPTIONS;
	struct strings *operands = strchr(command->options, 'e') && !command->runs_program ?
					   &settings->texts :
					   &settings->operands;
	struct option options[COUNT_OF(rows) + 1];
	int letter;

	start_getopt(options, command->options);
	while ((letter = getopt_long(argc, argv, letters, options, NULL)) != -1) {
		if (letter == 1)
			append_string(operands, optarg);
		else if (letter == ':')
			usage_error(settings, "%s needs a value", argv[optind - 1]);
		else if (letter == '?' && optopt && strncmp(argv[optind - 1], "--", 2) != 0)
			usage_error(settings, "unknown option -%c", optopt);
		else if (letter == '?')
			usage_error(settings, "unknown option %s", argv[optind - 1]);
		else
			apply(settings, letter);
	}
	for (; optind < argc; optind++)
		append_string(operands, argv[optind]);
	if (settings->machines.count > 1 && command->name)
		usage_error(settings, "this command takes one --machine");
	settle_cpuid(settings);
	if (settings->events_table && settings->no_events)
		usage_error(settings, "--events and --no-events contradict each other");
}

void free_settings(struct settings *settings)
{
	free(settings->machines.items);
	free(settings->cpuids.items);
	free(settings->texts.items);
	free(settings->every_group.items);
	free(settings->metrics.items);
	free(settings->metric_files.items);
	free(settings->literals.items);
	free(settings->pids.items);
	free(settings->operands.items);
	free(settings->hint);
}

void usage_error(const struct settings *settings, const char *format, ...)
{
	const char *name = settings->command->name;
	va_list arguments;

	va_start(arguments, format);
	complain_with(format, arguments);
	va_end(arguments);
	if (settings->hint)
		complain("%s", settings->hint);
	fprintf(stderr, "Try '" PROGRAM "%s%s --help'.\n", name ? " " : "", name ? name : "");
	_exit(EXIT_TROUBLE);
}
