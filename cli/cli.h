/* What the files of the tool share. The tool uses the library's public header alone. */
#ifndef PPE_CLI_CLI_H
#define PPE_CLI_CLI_H

#include "perf-parse-event.h"

#include <jansson.h>
#include <stdarg.h>
#include <stdio.h>

#define PROGRAM "perf-parse-event"
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum exit_status { EXIT_RESOLVED, EXIT_REJECTED, EXIT_TROUBLE };

/* ---- main.c ---- */

struct settings;

/*
 * Prints the result as JSON, or else its diagnostics and the command's last line, frees the three
 * objects, and gives the exit status.
 */
int finish_command(const struct settings *settings, struct ppe_machine *machine,
		   struct ppe_result *result, json_t *more);

/* ---- options.c ---- */

struct strings {
	const char **items; /* ends with NULL, unless it is NULL */
	size_t count;
};

/* What --cpuid, --kernel and --counters say of one machine. Each may be NULL. */
struct description {
	const char *cpuid, *kernel, *counters;
	bool is_from_folder; /* so it may be a file of prose, and no machine */
};

/* The options that several commands take. Each keeps its own beside its table. */
struct settings {
	const struct command *command;
	struct strings machines, texts, operands, every_group, metrics, metric_files, literals;
	struct description *descriptions; /* by machine */
	struct description description;	  /* of the only machine, which may be the host */
	const char *events_table, *from, *cputype, *perf_version, *colour;
	bool json, verbose, record, strict, keep_going, no_events, all_cpus, foreign, version;
	const char *label;  /* of the machine of a fleet that is being asked; else NULL */
	bool is_fleet;	    /* there are several machines, or a folder of them */
	bool has_table;	    /* print_events() shows what has been rewritten */
	size_t from_length; /* if not 0, the rest of the text is what a plan has added */
	char *hint;	    /* if the first word looks like a command and is none; else NULL */
};

/* What the command line has given. */
extern struct settings given;

/* One of the three pointers is set. A table ends with an empty row. */
struct option_row {
	const char *name;
	char letter; /* 0 if it has no short form */
	bool *flag;
	const char **text;
	struct strings *list;
	bool describes_machine; /* `text` is in `given.description` */
};

/* clang-format off */
#define MACHINE_OPTION { "machine", .list = &given.machines }
#define TABLE_OPTIONS { "events", .text = &given.events_table }, { "no-events", .flag = &given.no_events }
#define DESCRIBING(name) { #name, .text = &given.description.name, .describes_machine = true }
#define DESCRIPTION_OPTIONS DESCRIBING(cpuid), DESCRIBING(kernel), DESCRIBING(counters)
#define JSON_OPTION { "json", .flag = &given.json }
#define VERBOSE_OPTION { "verbose", 'v', .flag = &given.verbose }
#define FROM_OPTION { "from", .text = &given.from }
#define EVENT_OPTIONS { "event", 'e', .list = &given.texts }, FROM_OPTION, { "foreign", .flag = &given.foreign }
#define STRICT_OPTION { "strict", .flag = &given.strict }
#define RESOLVE_OPTIONS STRICT_OPTION, { "keep-going", .flag = &given.keep_going }, \
	{ "cputype", .text = &given.cputype }
#define PERF_VERSION_OPTION { "perf-version", .text = &given.perf_version }
#define LITERAL_OPTION { "literal", .list = &given.literals }
#define METRIC_FILE_OPTION { "metric-file", .list = &given.metric_files }
#define PLAN_OPTIONS { "metrics", 'M', .list = &given.metrics }, METRIC_FILE_OPTION, LITERAL_OPTION, \
	{ "every-group", .list = &given.every_group }, { "all-cpus", 'a', .flag = &given.all_cpus }
/* clang-format on */

struct command {
	const char *name; /* NULL for resolving, which needs no word */
	const struct option_row *options;
	const char *help;
	int (*run)(const struct settings *settings);
	/* May be NULL. */
	void (*print_verdict)(const struct settings *settings, const struct ppe_result *result);
	bool takes_fleet;
	bool takes_events; /* its operands are event strings */
	bool runs_program; /* options end at the first operand */
	bool plans;
	bool describes_events; /* its JSON has each one's description */
	bool lists_fields;     /* and the values of its PMU's format fields */
	bool folds_instances;  /* and how many PMUs it stands for */
	bool shows_every_pmu;  /* it prints a warning if the machine is partial */
};

extern const struct command resolve_command, plan_command, count_command, capture_command,
	list_command, decode_command, fix_command, machines_command, complete_command, lint_command,
	perf_command;

void append_string(struct strings *list, const char *item);
void free_strings(struct strings *list); /* and its items */
void append_machine(struct settings *settings, const char *path, struct description description);
/* The index of the first word that is no option of `commands`, and no option's value. Else 0. */
int find_first_word(int argc, char **argv, const struct command *const *commands);
/*
 * Fills `given` and the command's own options. `commands`, which end with NULL, let it name an
 * option of another.
 */
void parse_options(int argc, char **argv, const struct command *const *commands);
_Noreturn void usage_error(const struct settings *settings, const char *format, ...)
	__attribute__((format(printf, 2, 3)));

/* ---- terminal.c ---- */

_Noreturn void die(const char *format, ...) __attribute__((format(printf, 1, 2)));
void complain(const char *format, ...) __attribute__((format(printf, 1, 2)));
void complain_with(const char *format, va_list arguments) __attribute__((format(printf, 1, 0)));
void *must(void *allocation);
char *format_text(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Adds to the end of *text, which came from malloc or is NULL. */
void extend_text(char **text, const char *format, ...) __attribute__((format(printf, 2, 3)));
char *escaped(const char *text, uint64_t flags);
/* printf with the whole result made safe for a terminal, but for line breaks in `format`. */
int say(FILE *stream, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Prints `text` from `column` on, breaking lines at spaces, and ends the line. */
void say_wrapped(FILE *stream, int column, int indent, const char *text);
int terminal_width(FILE *stream);
/* Indented, and broken at spaces. Frees `text`. */
void print_line(int indent, char *text);

#define STYLE_NAME "1"
#define STYLE_HEADING "2"

bool wants_colour(FILE *stream);
/* `style` is the parameter of an ANSI colour sequence. */
void set_style(FILE *stream, const char *style);
/* To standard output. `style` may be NULL. */
void say_in(const char *style, const char *text);
/* On standard error, if that is a terminal and there are many. A message clears it. */
void show_progress(size_t done, size_t total);
void clear_progress(void);

/* ---- table.c ---- */

enum { MOST_COLUMNS = 5 };

/* The table frees `cells` and `aside`. */
struct table_row {
	char *cells[MOST_COLUMNS]; /* the last is wrapped */
	const char *styles[MOST_COLUMNS];
	char *aside;	  /* follows the last cell if it fits; may be NULL */
	const char *tail; /* follows that, cut to fit; may be NULL */
};

struct table {
	struct table_row *rows;
	size_t count;
	int widths[MOST_COLUMNS];
};

/* Makes room for one more, in an array that has `count` items and has grown only by this. */
void *with_room(void *items, size_t count, size_t size);
/* As say() prints it. */
int columns_of(const char *text);
void add_row(struct table *table, struct table_row row);
/* `titles` end with NULL. */
void add_heading(struct table *table, const char *const *titles);
void print_table_row(const struct table *table, size_t index);
void free_table(struct table *table);
/* Prints every row, and frees it. */
void print_table(struct table *table);

/* ---- machine.c ---- */

/* Exits if `status` is negative, and else returns it. */
int or_die(int status, const struct ppe_error *error);
/*
 * The path of a file beside this program, or in the prefix that it was installed or moved to. Else
 * NULL.
 */
char *near_program(const char *name);
struct ppe_machine *open_machine(const struct settings *settings, size_t index);
/* For one of a fleet. Returns 0 with no machine for a folder's file that is left out. */
int try_machine(const struct settings *settings, size_t index, struct ppe_machine **machine,
		struct ppe_error *error);
/* If the user has named none, the library chooses it. */
struct ppe_machine *open_machine_for_log(const struct settings *settings,
					 const struct ppe_log *log);
/* Puts the files of each folder of snapshots in its place, and sets `is_fleet`. */
void expand_folders(struct settings *settings);

/* ---- request.c ---- */

struct ppe_options resolve_options(const struct settings *settings);
/* The event text of the command line or of --from. `options` gains the flags that it needs. */
char *event_text(const struct settings *settings, struct ppe_options *options);
/* "-" is standard input. Exits if it cannot be opened. */
int open_input(const char *path);

struct definitions {
	struct ppe_metric_definition **items; /* ends with NULL, unless it is NULL */
	size_t count;
	json_t *files; /* which hold the texts */
};

/* The options of a plan, and what they point to. */
struct plan_request {
	struct ppe_plan_options options;
	char *every_group, *metrics;
	struct definitions definitions;
};

bool is_planning(const struct settings *settings);
struct plan_request read_plan_request(const struct settings *settings);
void free_plan_request(struct plan_request *request);
/* PPE_PLAN_EMIT in `plan` holds without a plan too. */
struct ppe_result *resolve_or_plan(const struct settings *settings, struct ppe_machine *machine,
				   const char *text, const struct ppe_options *options,
				   const struct ppe_plan_options *plan);

/* ---- json.c ---- */

/* A NULL value leaves the key out. */
static inline void json_put(json_t *object, const char *key, json_t *value)
{
	if (value && json_object_set_new_nocheck(must(object), key, value))
		must(NULL);
}

static inline void json_add(json_t *array, json_t *value)
{
	if (json_array_append_new(array, value))
		must(NULL);
}

/* Adds the key to an object that serves as a set. False if it was there. */
static inline bool is_new_in(json_t *set, const char *key)
{
	const bool is_new = !json_object_get(set, key);

	json_put(set, key, json_true());
	return is_new;
}

json_t *json_text(const char *text);
json_t *json_hex(uint64_t value);
/* null for what JSON cannot hold, such as a NaN. */
json_t *json_number(double value);

/* Prints the value and releases it. */
void print_json(FILE *stream, json_t *value);
/* The same for an object, without its braces. */
void print_members(FILE *stream, json_t *object);
/*
 * Prints a result's keys, and then those of `more`, which it releases. Any `diagnostics` in that
 * follow the result's own, and an `ok` that is false wins. No line break follows.
 */
void print_result_json(FILE *out, const struct settings *settings, const struct ppe_result *result,
		       json_t *more);
/* The PMU's format fields that are not 0 in the event, by name. */
json_t *fields_json(const struct ppe_event *event);
json_t *diagnostics_json(const struct settings *settings, const struct ppe_result *result);
/* NULL if the result assumes nothing. */
json_t *assumed_json(const struct ppe_result *result);
json_t *facts_json(const struct ppe_result *result);

/* ---- facts.c ---- */

const char *fact_source(const struct ppe_fact *fact);
/* The library's help and the option that gives the fact. The caller frees it. */
char *fact_help(const struct ppe_fact *fact);
/* NULL if there is nothing. Unless `shows_attrs`, it leaves out what only an attr depends on. */
char *assumed_text(const struct ppe_result *result, bool shows_attrs);
/* One line on standard error, or with -v one for each fact. */
void print_assumed(const struct settings *settings, const struct ppe_result *result);
void print_facts(const struct ppe_result *result);

/* ---- diagnostics.c ---- */

#define FOR_A_WHOLE_PASTE "for a whole paste, run this line in bash on that machine:"

/* Counts lines up to offsets that only grow. */
struct line_counter {
	const char *text;
	size_t offset, line, column;
};

void advance_to(struct line_counter *counter, size_t offset);
const char *severity_name(const struct ppe_diagnostic *diagnostic);
/* Whether the diagnostic's range is in the file of --from. */
bool is_in_file(const struct settings *settings, const struct ppe_diagnostic *diagnostic);

/* How to give this tool what the library says that the machine lacks, or NULL. */
const char *advice_for(const struct ppe_diagnostic *diagnostic);
/* The command that the advice introduces, or NULL. */
const char *command_for(const struct ppe_diagnostic *diagnostic);
void print_advice(FILE *stream, int indent, const struct ppe_diagnostic *diagnostic);
/* A diagnostic that is repeated is printed once, with the places of the others. */
void print_diagnostics(const struct settings *settings, const struct ppe_result *result);

/* ---- meaning.c ---- */

/* More than perf_event_attr has. */
enum { MOST_ATTR_FIELDS = 96 };

char *canonical_text(const struct ppe_event *event);
char *counters_text(const struct ppe_event *event);
/* "type=4 config=0x3c config1=0x3" */
char *encoding_text(const struct ppe_event *event, bool with_flags);
/* The PMU's own event that it comes to, what that measures, and if `is_whole` its description. */
char *meaning_text(const struct ppe_event *event, const struct ppe_meaning *meaning, bool is_whole);
/* Makes that the row's last cell. Unless `is_whole`, it is cut to fit the line. */
void put_meaning(struct table_row *row, size_t column, const struct ppe_event *event,
		 const struct ppe_meaning *meaning, bool is_whole);
/* NULL unless it is a generic event that the driver maps to an approximation. */
char *caveat_text(const struct ppe_event *event, const struct ppe_meaning *meaning);
/* Where its encoding comes from, its fields and terms, and what more is said of it. */
void print_origin(int indent, const struct ppe_event *event, const struct ppe_meaning *meaning);
void print_fields(int indent, const struct ppe_event *event);
void print_prose(int indent, const struct ppe_meaning *meaning);
/* All that is known of an event of a list. */
void print_listed_details(const struct ppe_result *result, size_t index);

/* ---- verdict.c ---- */

enum level { LEVEL_OK, LEVEL_NOTE, LEVEL_WARNING, LEVEL_REFUSED, LEVEL_ERROR };

struct tally {
	size_t events, outcomes[PPE_REFUSED + 1];
	size_t multiplexed, unknown_shares; /* of those that count */
	double least, most;		    /* of the shares of `multiplexed` */
};

const char *style_of(enum level level);
enum level level_of_outcome(enum ppe_outcome outcome);
/* "71%", or a word such as "refused". */
char *runs_text(const struct ppe_result *result, size_t index);
void add_to_tally(struct tally *tally, const struct ppe_result *result, size_t index);
/* `between` joins the least share and the most, if they differ. */
char *shares_text(const struct tally *tally, const char *between);
/* Adds "; 2 errors" to *text, which may be NULL, unless `count` is 0. */
void add_count(char **text, size_t count, const char *one, const char *several);
/* Adds the counts of errors and of warnings likewise, and returns the level of the worst. */
enum level add_severities(char **text, const struct ppe_result *result);
/* Frees `text`. */
void print_last_line(FILE *stream, enum level level, char *text);
void print_tally(const struct settings *settings, const struct ppe_result *result,
		 struct tally tally);

/* ---- events.c ---- */

/* The instances of an uncore PMU count once. */
struct tally tally_events(const struct ppe_result *result);
/* Whether the attr is the question: there is one event, or -v. */
bool shows_attrs(const struct settings *settings, const struct ppe_result *result);
void print_events(const struct settings *settings, const struct ppe_result *result);
void print_verdict(const struct settings *settings, const struct ppe_result *result);

/* ---- plan.c ---- */

struct metric_counts {
	double *by_event;
	const struct ppe_result *reading; /* if not NULL, it fills those in for each metric */
};

/* A line for each. With -v, or if there is only one, also its formula and events. */
void print_metrics(const struct settings *settings, const struct ppe_result *result);
/* As a tree for each PMU. */
void print_metric_values(FILE *stream, const struct ppe_result *result,
			 const struct metric_counts *counts);
/* Puts `metrics` and `unavailable_metrics` into the object. `counts` may be NULL. */
void put_metrics(json_t *object, const struct ppe_result *result,
		 const struct metric_counts *counts);
/* How many groups each PMU has, beside the lower bound. */
void print_plan(const struct ppe_result *result);
/* Puts `plan` into the object, and any metrics, if the result is a plan. */
void put_plan(json_t *object, const struct ppe_result *result);
/* A metric's description, less the words with which its vendor starts each. May be NULL. */
const char *gist_of(const char *description);

/* ---- perf.c ---- */

/* What `perf --version` says, if that is wanted: NULL with --perf-version or another machine. */
const char *installed_perf_version(const struct settings *settings,
				   const struct ppe_machine *machine);

/* ---- grid.c ---- */

struct grid;

/* The texts but for `word` may be NULL. */
struct cell {
	enum level level;
	const char *word;
	const char *reason;  /* it goes below the grid, with a number */
	const char *meaning; /* the grid warns if this differs within a row */
	const char *detail;  /* if any cell has one, each machine gets a line and not a column */
};

struct grid *new_grid(void);
/* Copies the cell into the next machine's column. The rows of a summary come last. */
void put_cell(struct grid *grid, const char *label, bool is_summary, struct cell cell);
/* `machine` must outlive the grid. */
void end_column(struct grid *grid, const char *machine);
/* Marks the rows whose meanings differ, and returns an array of messages about them. */
json_t *find_differences(struct grid *grid);
void print_grid(struct grid *grid, bool names_all);
/* The labels of the rows that every machine has. */
void print_common_rows(const struct grid *grid);
/* By the worst of each machine's cells. */
void count_machines(const struct grid *grid, size_t by_level[LEVEL_ERROR + 1]);
void free_grid(struct grid *grid);
/* "a, b, c, d and 96 more" */
char *name_machines(const struct strings *machines, bool all);

/* ---- cells.c ---- */

/* What a fleet's last line calls the machines of each level, for these cells. */
extern const char *const verdicts_of_events[LEVEL_ERROR + 1];

void put_events(const struct settings *settings, struct grid *grid,
		const struct ppe_result *result);

/* ---- fleet.c ---- */

struct question {
	struct ppe_result *(*ask)(const struct settings *settings, struct ppe_machine *machine,
				  const void *context);
	const void *context;
	/* NULL to print each result's output instead. */
	void (*put_cells)(const struct settings *settings, struct grid *grid,
			  const struct ppe_result *result);
	void (*put_json)(json_t *answer, const struct ppe_result *result); /* may be NULL */
	const char *const *verdicts; /* by level; NULL for no last line */
	bool wants_common_rows;
};

/* Returns the exit status. */
int ask_fleet(const struct settings *settings, const struct question *question);

/* ---- search.c ---- */

/* For a search with no best match. */
const char *why_no_match(const struct ppe_result *result);
void print_search(const struct settings *settings, const struct ppe_result *result);
void print_search_verdict(const struct ppe_result *result, const char *words);
void put_search_json(json_t *object, const struct ppe_result *result);
void put_best(struct grid *grid, const struct ppe_result *result, const char *words);
/* Takes over `found`, and gives the string for its best match. With none, it returns `found`. */
struct ppe_result *emit_best(const struct settings *settings, struct ppe_machine *machine,
			     struct ppe_result *found, const char *words,
			     const struct ppe_plan_options *of_search);

/* ---- counts.c ---- */

/* The counts of a run, or of one interval. */
struct counted {
	const struct settings *settings;
	const struct ppe_result *result;
	struct ppe_counters *counters;
	const char *separator, *cgroup; /* of -x and -G, or NULL */
	bool has_intervals, is_last, read_failed;
	double interval_end; /* seconds from the start */
	int exit_status;     /* if it is the last */
};

void print_counts(FILE *stream, const struct counted *counted);

#endif
