/* What the commands of perf-parse-event share. They use the library's public header alone. */
#ifndef PPE_CLI_H
#define PPE_CLI_H

#include "perf-parse-event.h"

#include <jansson.h>
#include <stdio.h>

#define PROGRAM "perf-parse-event"
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* More than perf_event_attr has. */
enum { MOST_ATTR_FIELDS = 96 };

enum exit_status { EXIT_RESOLVED, EXIT_REJECTED, EXIT_TROUBLE };

struct strings {
	const char **items;
	size_t count;
};

struct settings {
	const struct command *command;
	struct strings machines, texts, operands;
	const char *events_table, *cpuid, *from, *output, *cpus, *pmu, *search, *cputype;
	bool json, batch, verbose, record, strict, keep_going, no_events, probe, emit, all_cpus;
	bool names_only, pmus_only, all;
};

struct command {
	const char *name;    /* NULL for resolving, which needs no word */
	const char *options; /* the letters of those that it takes; see options.c */
	const char *help;
	int (*run)(const struct settings *settings);
	bool runs_program; /* options end at the first operand */
};

extern const struct command resolve_command, count_command, capture_command, list_command,
	decode_command, fix_command, complete_command;

/* fleet.c */
int compare_machines(const struct settings *settings, const char *text, struct ppe_options options);

/* probe.c. Prints the kernel's answers, or adds them to `json` if that is not NULL. */
bool probe(const struct ppe_result *result, json_t *json);

/* options.c */
void parse_options(int argc, char **argv, struct settings *settings);
void free_settings(struct settings *settings);
_Noreturn void usage_error(const struct settings *settings, const char *format, ...)
	__attribute__((format(printf, 2, 3)));

/* input.c */
struct ppe_machine *open_machine(const struct settings *settings, size_t index);
struct ppe_options resolve_options(const struct settings *settings);
/* The event text of the command line or of --from. `options` gains the flags that it needs. */
char *event_text(const struct settings *settings, struct ppe_options *options);
/* A whole file as UTF-8; "-" is standard input. */
char *read_text_file(const char *path, size_t *length);
/* Exits if `status` is negative, and else returns it. */
int or_die(int status, const struct ppe_error *error);

/* Counts lines up to offsets that only grow. */
struct line_counter {
	const char *text;
	size_t offset, line, column;
};

/* terminal.c */
void advance_to(struct line_counter *counter, size_t offset);
_Noreturn void die(const char *format, ...) __attribute__((format(printf, 1, 2)));
void complain(const char *format, ...) __attribute__((format(printf, 1, 2)));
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
void set_style(FILE *stream, const char *style);
/* How to give this tool what the library says that the machine lacks, or NULL. */
const char *advice_for(const struct ppe_diagnostic *diagnostic);
void print_diagnostic(const struct settings *settings, const struct ppe_result *result,
		      const struct ppe_diagnostic *diagnostic, struct line_counter *counter);
void print_diagnostics(const struct settings *settings, const struct ppe_result *result);
/* Prints the result as JSON, or else its diagnostics; frees both objects; returns the exit status.
 */
int finish_command(const struct settings *settings, struct ppe_machine *machine,
		   struct ppe_result *result, json_t *more);

/* show.c */
void print_events(const struct settings *settings, const struct ppe_result *result);
/* Indented, and broken at spaces. Frees `text`. */
void print_line(int indent, char *text);
char *canonical_text(const struct ppe_event *event);
/* "type=4 config=0x3c config1=0x3" */
char *encoding_text(const struct ppe_event *event, bool with_flags);

/* json.c */
json_t *json_text(const char *text);
json_t *json_hex(uint64_t value);
void json_put(json_t *object, const char *key, json_t *value);
void json_add(json_t *array, json_t *value);
json_t *event_json(const struct ppe_event *event);
json_t *diagnostic_json(const struct ppe_diagnostic *diagnostic);
/* Prints a result's keys, and then those of `more`, which it releases. No line break follows. */
void print_result_json(const struct settings *settings, const struct ppe_result *result,
		       json_t *more);
/* Prints the value and releases it. */
void print_json(FILE *stream, json_t *value);

#endif
