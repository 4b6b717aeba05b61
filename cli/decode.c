/* decode: names the events in a log, each with its calls and why they failed. */
#include "cli/cli.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char *target_text(const struct ppe_calls *calls)
{
	char *text = calls->tasks > 1 ? format_text("for %zu tasks", calls->tasks) :
		     calls->pid == -1 ? format_text("for every task") :
		     !calls->tasks    ? format_text("for a cgroup") :
		     calls->pid	      ? format_text("for pid %d", calls->pid) :
					format_text("for the calling thread");

	if (*calls->cpus)
		extend_text(&text, " on CPU%s %s", strpbrk(calls->cpus + 1, ",-") ? "s" : "",
			    calls->cpus);
	if (calls->count > 1)
		extend_text(&text, ", in %zu calls", calls->count);
	return text;
}

static void print_cause(int indent, const struct ppe_diagnostic *verdict)
{
	const struct ppe_fix *fix;

	print_line(indent, format_text("cause: %s [%s]", verdict->message, verdict->code));
	for (size_t i = 0; (fix = ppe_diagnostic_fix(verdict, i)); i++)
		print_line(indent, format_text("fix: %s", fix->reason));
	if (verdict->help)
		print_line(indent, format_text("help: %s", verdict->help));
	print_advice(stdout, indent, verdict);
}

static void print_calls(int indent, const struct ppe_calls *calls, size_t line)
{
	char *target = calls->has_target ? target_text(calls) : NULL, *text;

	if (calls->answer == PPE_FAILED)
		text = format_text("failed with %s", calls->error_name);
	else if (target)
		text = format_text(calls->answer == PPE_OPENED ? "opened" :
								 "has no answer in the log");
	else
		return;
	extend_text(&text, "%s%s (line %zu)", target ? " " : "", target ? target : "", line);
	print_line(indent, text);
	free(target);
}

static bool uses_word(const struct ppe_event *event, unsigned int word)
{
	const struct ppe_field *field;

	for (size_t i = 0; !ppe_pmu_field(ppe_event_pmu(event), i, &field); i++)
		if (field->word == word)
			return true;
	return ppe_event_source(event) == PPE_SOURCE_BREAKPOINT && word <= 2;
}

/* Adds " config1=?" for each word that is unknown and that the PMU reads. The JSON has the rest. */
static bool mark_unknown_words(char **encoding, const struct ppe_event *event)
{
	const struct ppe_calls *calls = ppe_event_calls(event);
	bool marked = false;

	for (size_t i = 0; calls && calls->unknown_fields[i]; i++) {
		const char *name = calls->unknown_fields[i];

		if (!strncmp(name, "config", 6) && uses_word(event, name[6] - '0')) {
			extend_text(encoding, " %s=?", name);
			marked = true;
		}
	}
	return marked;
}

static void print_own_event(int indent, const struct ppe_event *event,
			    const struct ppe_meaning *meaning)
{
	char *own = meaning_text(event, meaning, false);

	print_line(indent, format_text("counts %s%s%s", own, meaning->caveat ? ": it " : "",
				       meaning->caveat ? meaning->caveat : ""));
	free(own);
}

static void print_meaning(int indent, const struct ppe_event *event,
			  const struct ppe_meaning *meaning)
{
	const char *known_as = ppe_event_known_as(event),
		   *description = ppe_event_description(event), *name;
	char *encoding = encoding_text(event, true), *list = NULL;
	json_t *fields = fields_json(event), *value;
	bool is_whole = !mark_unknown_words(&encoding, event);

	print_line(indent, format_text("%s: %s", ppe_pmu_name(ppe_event_pmu(event)), encoding));
	json_object_foreach (fields, name, value)
		extend_text(&list, "%s %s=%s", list ? "" : "fields:", name,
			    json_string_value(value));
	if (list)
		print_line(indent, list);
	if (known_as)
		print_line(indent,
			   format_text("%s event %s%s%s", ppe_source_name(ppe_event_source(event)),
				       known_as, description ? ": " : "",
				       description ? description : ""));
	if (meaning->name && (known_as ? ppe_event_source(event) == PPE_SOURCE_GENERIC : is_whole))
		print_own_event(indent, event, meaning);
	else if (!known_as && ppe_event_source(event) != PPE_SOURCE_BREAKPOINT)
		print_line(indent,
			   format_text(is_whole ?
					       "no event of this machine has that encoding" :
					       "its name may depend on what the log leaves out"));
	json_decref(fields);
	free(encoding);
}

static void print_title(int indent, const struct ppe_event *event)
{
	const struct ppe_calls *calls = ppe_event_calls(event);
	char *canonical = canonical_text(event);

	set_style(stdout, "1");
	say(stdout, "%*s%s", indent, "", canonical);
	set_style(stdout, "0");
	if (calls && calls->name && strcmp(calls->name, canonical) != 0)
		say(stdout, "  (perf's %s)", calls->name);
	putchar('\n');
	free(canonical);
}

static void print_group_heading(const struct ppe_event *leader, size_t number)
{
	const char *name = ppe_event_group_name(leader);

	say(stdout, "group %zu%s%s%s:\n", number, name ? " (" : "", name ? name : "",
	    name ? ")" : "");
}

static int compare_offsets(const void *a, const void *b)
{
	return (*(const size_t *)a > *(const size_t *)b) -
	       (*(const size_t *)a < *(const size_t *)b);
}

/* The line of each event. They are in the order of their groups, and not of the text. */
static size_t *event_lines(const struct ppe_result *result)
{
	size_t count = ppe_result_event_count(result),
	       *lines = must(calloc(count + 1, sizeof(*lines)));
	size_t(*order)[2] = must(calloc(count + 1, sizeof(*order)));
	struct line_counter counter = { .text = ppe_result_text(result) };

	for (size_t i = 0; i < count; i++) {
		order[i][0] = ppe_event_start(ppe_result_event(result, i));
		order[i][1] = i;
	}
	qsort(order, count, sizeof(*order), compare_offsets);
	for (size_t i = 0; i < count; i++) {
		advance_to(&counter, order[i][0]);
		lines[order[i][1]] = counter.line + 1;
	}
	free(order);
	return lines;
}

static void print_decoded(const struct ppe_result *result)
{
	size_t *lines = event_lines(result), groups = 0;
	const struct ppe_event *event;

	for (size_t i = 0; (event = ppe_result_event(result, i)); i++) {
		const struct ppe_calls *calls = ppe_event_calls(event);
		const struct ppe_event *next = ppe_result_event(result, i + 1);
		bool leads = next && ppe_event_leader(next) == i;
		int indent = leads || ppe_event_leader(event) != i ? 2 : 0;

		if (leads)
			print_group_heading(event, ++groups);
		print_title(indent, event);
		print_meaning(indent + 4, event, ppe_result_meaning(result, i));
		if (calls)
			print_calls(indent + 4, calls, lines[i]);
		if (calls && calls->answer == PPE_FAILED)
			print_cause(indent + 4, ppe_result_verdict(result, i));
	}
	free(lines);
}

static void print_decode_verdict(const struct settings *settings, const struct ppe_result *result)
{
	size_t answers[PPE_FAILED + 1] = { 0 };
	const struct ppe_event *event;
	char *text = NULL;
	enum level level;

	(void)settings;
	for (size_t i = 0; (event = ppe_result_event(result, i)); i++)
		answers[ppe_event_calls(event) ? ppe_event_calls(event)->answer : PPE_UNANSWERED]++;
	add_count(&text, ppe_result_event_count(result), "event", "events");
	add_count(&text, answers[PPE_OPENED], "opened", "opened");
	add_count(&text, answers[PPE_FAILED], "failed", "failed");
	level = add_severities(&text, result);
	if (text)
		print_last_line(ppe_result_event_count(result) ? stdout : stderr,
				answers[PPE_FAILED] ? LEVEL_ERROR : level, text);
}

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
	int fd = open_input(path);
	/* perf record --threads writes a folder, whose header is in this file. */
	int inside = is_input ? -1 : openat(fd, "data", O_RDONLY | O_CLOEXEC);
	struct ppe_error error;
	struct ppe_log *log;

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

	struct ppe_machine *machine = open_machine_for_log(settings, log);

	or_die(ppe_decode_log(machine, log, 0, &result, &error), &error);
	ppe_log_free(log);
	with_lines.from = path && !strcmp(path, "-") ? "stdin" : path;
	if (!settings->json)
		print_decoded(result);
	return finish_command(&with_lines, machine, result, NULL);
}

static const struct option_row option_table[] = {
	MACHINE_OPTION, TABLE_OPTIONS, DESCRIPTION_OPTIONS, JSON_OPTION, FROM_OPTION, { 0 },
};

const struct command decode_command = {
	.name = "decode",
	.options = option_table,
	.run = run,
	.print_verdict = print_decode_verdict,
	.describes_events = true,
	.lists_fields = true,
	.help = "Usage: " PROGRAM " decode [OPTIONS] [TEXT... | FILE]\n"
		"\n"
		"Names the events in a paste, a log or a perf.data, and says why each failed,\n"
		"was not counted or read 0. It reads a command of perf, its error messages and\n"
		"the table of `perf stat`; the output of strace, `perf stat -vv`,\n"
		"`perf evlist -v` and `perf report --header`; an attr's fields, a raw code, or\n"
		"TYPE:CONFIG. With no operand, it reads standard input. With no --machine, a text\n"
		"that names its CPU or its PMUs chooses a machine from the catalogue.\n"
		"\n"
		"  --from FILE   read FILE, whatever its name\n"
		"  --machine, --events, --no-events, --cpuid, --kernel, --counters, --json\n"
		"                 as when resolving\n"
		"\n"
		"Examples:\n"
		"  " PROGRAM " decode r20d1\n"
		"  " PROGRAM " decode perf.data\n"
		"  (lscpu; uname -r; perf stat -d make) 2>&1 | " PROGRAM " decode\n"
		"  strace -f -v -e perf_event_open ./profiler 2>&1 | " PROGRAM " decode\n",
};
