/* Reads the options of a command from its table. */
#include "cli/cli.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct settings given;

enum { MOST_OPTIONS = 160, FIRST_LONG_ONLY = 256 };

/*
 * The rows of all commands, so that an option of another command can be named as such. The first
 * row of a name wins.
 */
struct getopt_table {
	const struct option_row *rows[MOST_OPTIONS];
	size_t count, own_count;
	struct option options[MOST_OPTIONS + 1];
	size_t option_count;
	char letters[2 * MOST_OPTIONS + 3];
};

static bool wants_help;

static const struct option_row everywhere[] = {
	{ "help", 'h', .flag = &wants_help },
	{ "version", 'V', .flag = &given.version },
	{ "color", .text = &given.colour },
	{ 0 },
};

void append_string(struct strings *list, const char *item)
{
	list->items = must(realloc(list->items, (list->count + 2) * sizeof(*list->items)));
	list->items[list->count++] = item;
	list->items[list->count] = NULL;
}

void free_strings(struct strings *list)
{
	for (size_t i = 0; i < list->count; i++)
		free((char *)list->items[i]);
	free(list->items);
}

void append_machine(struct settings *settings, const char *path, struct description description)
{
	const size_t count = settings->machines.count;

	settings->descriptions =
		must(realloc(settings->descriptions, (count + 1) * sizeof(description)));
	settings->descriptions[count] = description;
	append_string(&settings->machines, path);
}

/* The field of `description` that the row has in `given.description`. */
static const char **field_of(struct description *description, const struct option_row *row)
{
	if (row->text == &given.description.cpuid)
		return &description->cpuid;
	return row->text == &given.description.kernel ? &description->kernel :
							&description->counters;
}

static void add_rows(struct getopt_table *table, const struct option_row *row)
{
	for (; row->name; row++) {
		const bool has_new_letter = row->letter && !strchr(table->letters, row->letter);
		bool has_new_name = true;

		for (size_t i = 0; i < table->option_count; i++)
			has_new_name &= strcmp(table->options[i].name, row->name) != 0;
		if (has_new_name)
			table->options[table->option_count++] =
				(struct option){ .name = row->name,
						 .has_arg = row->text == &given.colour ?
								    optional_argument :
								    !row->flag,
						 .val = FIRST_LONG_ONLY + (int)table->count };
		if (has_new_letter)
			sprintf(strchr(table->letters, '\0'),
				row->flag ? "%c" : "%c:", row->letter);
		if (has_new_name || has_new_letter)
			table->rows[table->count++] = row;
	}
}

/* `order` is "+" to stop at the first operand, or "-" to keep operands in their place. */
static void start_getopt(struct getopt_table *table, const struct command *const *commands,
			 const char *order)
{
	snprintf(table->letters, sizeof(table->letters), "%s:", order);
	add_rows(table, everywhere);
	add_rows(table, given.command->options);
	table->own_count = table->count;
	for (; *commands; commands++)
		add_rows(table, (*commands)->options);
	optind = 0;
}

static bool is_colour_choice(const char *word)
{
	return word && (!strcmp(word, "always") || !strcmp(word, "never") || !strcmp(word, "auto"));
}

/* --color alone means always. getopt_long() would take an optional value only after '='. */
static int next_option(const struct getopt_table *table, int argc, char **argv)
{
	static char always[] = "always";
	const int value = getopt_long(argc, argv, table->letters, table->options, NULL);

	if (value >= FIRST_LONG_ONLY &&
	    table->rows[value - FIRST_LONG_ONLY]->text == &given.colour && !optarg)
		optarg = is_colour_choice(argv[optind]) ? argv[optind++] : always;
	return value;
}

int find_first_word(int argc, char **argv, const struct command *const *commands)
{
	struct getopt_table table = { 0 };
	int next = 1;

	start_getopt(&table, commands, "+");
	while (next_option(&table, argc, argv) != -1)
		next = optind;
	/* Otherwise getopt has passed a "--". */
	return optind == next && next < argc ? next : 0;
}

static void apply(const struct getopt_table *table, int value)
{
	size_t index = value >= FIRST_LONG_ONLY ? value - FIRST_LONG_ONLY : 0;
	const struct option_row *row;
	const char **text;

	while (value < FIRST_LONG_ONLY && table->rows[index]->letter != value)
		index++;
	row = table->rows[index];
	if (index >= table->own_count)
		usage_error(&given, "--%s is not an option of this command", row->name);
	text = row->text;
	if (row->describes_machine && given.machines.count)
		text = field_of(&given.descriptions[given.machines.count - 1], row);
	if (row->flag)
		*row->flag = true;
	else if (row->list == &given.machines)
		append_machine(&given, optarg, (struct description){ 0 });
	else if (row->list)
		append_string(row->list, optarg);
	else if (*text)
		usage_error(&given, "--%s is given twice", row->name);
	else
		*text = optarg;
	if (wants_help) {
		fputs(given.command->help, stdout);
		exit(EXIT_RESOLVED);
	}
}

/* With one machine, the place of --cpuid, --kernel and --counters does not matter. */
static void settle_description(const struct option_row *row)
{
	const char **own;

	if (*row->text && given.machines.count > 1)
		usage_error(
			&given,
			"with several machines, --%s must follow the --machine that it describes",
			row->name);
	if (given.machines.count != 1)
		return;
	own = field_of(given.descriptions, row);
	if (*row->text && *own)
		usage_error(&given, "--%s is given twice", row->name);
	*own = *row->text = *own ? *own : *row->text;
}

void parse_options(int argc, char **argv, const struct command *const *commands)
{
	const struct command *command = given.command;
	struct strings *operands = command->takes_events ? &given.texts : &given.operands;
	struct getopt_table table = { 0 };
	int value;

	start_getopt(&table, commands, command->runs_program ? "+" : "-");
	while ((value = next_option(&table, argc, argv)) != -1) {
		if (value == 1)
			append_string(operands, optarg);
		else if (value == ':')
			usage_error(&given, "%s needs a value", argv[optind - 1]);
		else if (value == '?' && optopt && strncmp(argv[optind - 1], "--", 2) != 0)
			usage_error(&given, "unknown option -%c", optopt);
		else if (value == '?')
			usage_error(&given, "unknown option %s", argv[optind - 1]);
		else
			apply(&table, value);
	}
	for (; optind < argc; optind++)
		append_string(operands, argv[optind]);
	if (given.colour && !is_colour_choice(given.colour))
		usage_error(&given, "--color takes always, never or auto, and not '%s'",
			    given.colour);
	if (given.machines.count > 1 && !command->takes_fleet)
		usage_error(&given, "this command takes one --machine");
	for (const struct option_row *row = command->options; row->name; row++)
		if (row->describes_machine)
			settle_description(row);
	if (given.events_table && given.no_events)
		usage_error(&given, "--events and --no-events contradict each other");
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
