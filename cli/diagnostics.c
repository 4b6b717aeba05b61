/* Prints diagnostics on standard error. */
#include "cli/cli.h"

#include <stdlib.h>
#include <string.h>

#define TO_ADD_EVENTS "This adds them to a table of your own:"
#define EXTEND_TABLE(source) "gen-events.py --extend " source

void advance_to(struct line_counter *counter, size_t offset)
{
	for (; counter->offset < offset; counter->offset++) {
		char c = counter->text[counter->offset];
		bool ends_line =
			c == '\n' || (c == '\r' && counter->text[counter->offset + 1] != '\n');

		counter->line += ends_line;
		counter->column = ends_line ? 0 : counter->column + ((c & 0xc0) != 0x80);
	}
}

const char *severity_name(const struct ppe_diagnostic *diagnostic)
{
	static const char *const names[] = { "error", "warning", "note" };

	return names[diagnostic->severity];
}

bool is_in_file(const struct settings *settings, const struct ppe_diagnostic *diagnostic)
{
	return settings->from &&
	       (!settings->from_length || diagnostic->start <= settings->from_length);
}

const char *advice_for(const struct ppe_diagnostic *diagnostic)
{
	switch (ppe_diagnostic_need(diagnostic)) {
	case PPE_NEEDS_TABLE:
		return "tools/bootstrap.sh makes one, as does gen-events.py KERNEL_TREE";
	case PPE_NEEDS_CPUID:
		return "--cpuid ID gives it too; " FOR_A_WHOLE_PASTE;
	case PPE_NEEDS_WHOLE_MACHINE:
		return FOR_A_WHOLE_PASTE;
	case PPE_NEEDS_FOREIGN:
		return "--foreign takes it as it is";
	case PPE_NEEDS_LITERAL:
		return "--literal NAME=VALUE gives it";
	case PPE_NEEDS_NEWER_KERNEL_TREE:
		return "the source of a newer Linux may have them. " TO_ADD_EVENTS;
	case PPE_NEEDS_INTEL_PERFMON:
		return "Intel publishes them. " TO_ADD_EVENTS;
	case PPE_NEEDS_ARM_TELEMETRY:
		return "Arm publishes them for its newer cores. " TO_ADD_EVENTS;
	case PPE_NEEDS_APPLE_KPEP:
		return "macOS has them, in the folder /usr/share/kpep. " TO_ADD_EVENTS;
	default:
		return NULL;
	}
}

const char *command_for(const struct ppe_diagnostic *diagnostic)
{
	switch (ppe_diagnostic_need(diagnostic)) {
	case PPE_NEEDS_WHOLE_MACHINE:
	case PPE_NEEDS_CPUID:
		return ppe_paste_command();
	case PPE_NEEDS_NEWER_KERNEL_TREE:
		return EXTEND_TABLE("linux");
	case PPE_NEEDS_INTEL_PERFMON:
		return "git clone --depth 1 https://github.com/intel/perfmon && " EXTEND_TABLE(
			"perfmon");
	case PPE_NEEDS_ARM_TELEMETRY:
		return "git clone --depth 1 https://gitlab.arm.com/telemetry-solution/telemetry-solution.git && " EXTEND_TABLE(
			"telemetry-solution");
	case PPE_NEEDS_APPLE_KPEP:
		return EXTEND_TABLE("kpep");
	default:
		return NULL;
	}
}

void print_advice(FILE *stream, int indent, const struct ppe_diagnostic *diagnostic)
{
	if (!advice_for(diagnostic))
		return;
	indent = fprintf(stream, "%*shelp: ", indent, "");
	say_wrapped(stream, indent, indent, advice_for(diagnostic));
	/* The command is not wrapped, so that it can be copied. */
	if (command_for(diagnostic))
		fprintf(stream, "%s\n", command_for(diagnostic));
}

/* The table of events shows these changes, and the last holds for any event of a guest. */
static bool needs_only_its_message(const struct settings *settings, const struct ppe_result *result,
				   const struct ppe_diagnostic *diagnostic)
{
	static const char *const codes[] = { "group-split", "member-narrowed", "member-left-group",
					     "slots-added", "slots-moved",     "metric-joined",
					     "multiplexed", "may-be-filtered" };

	for (size_t i = 0; settings->has_table && i < COUNT_OF(codes); i++)
		if (!strcmp(diagnostic->code, codes[i]))
			return !shows_attrs(settings, result);
	return false;
}

static void print_message(const struct ppe_diagnostic *diagnostic)
{
	char *text = format_text("%s [%s]", diagnostic->message, diagnostic->code);

	set_style(stderr, "1;36");
	fputs("note", stderr);
	set_style(stderr, "0");
	say_wrapped(stderr, (int)strlen("note") + fprintf(stderr, ": "), 2, text);
	free(text);
}

static void print_diagnostic(const struct settings *settings, const struct ppe_result *result,
			     const struct ppe_diagnostic *diagnostic, struct line_counter *counter)
{
	struct ppe_render_options options = {
		.size = sizeof(options),
		.width = terminal_width(stderr),
		.colour = wants_colour(stderr),
		.file = is_in_file(settings, diagnostic) ? settings->from : NULL,
	};
	char *text;

	advance_to(counter, diagnostic->start);
	options.line = ppe_diagnostic_line(diagnostic) ? ppe_diagnostic_line(diagnostic) :
							 counter->line + 1;
	options.column = counter->column + 1;

	fflush(stdout);
	if (needs_only_its_message(settings, result, diagnostic)) {
		print_message(diagnostic);
		return;
	}
	ppe_diagnostic_render(result, diagnostic, &options, &text);
	fputs(must(text), stderr);
	free(text);
	print_advice(stderr, 2, diagnostic);
}

enum { FEWEST_FOLDED = 3, MOST_PLACES_NAMED = 8 };

/* The diagnostics that say one thing, each about another place. */
struct repeats {
	const struct ppe_diagnostic *first;
	size_t count, named;
	char *places; /* of those after the first */
};

static char *key_of(const struct ppe_diagnostic *diagnostic)
{
	char *key = format_text("%d %s %d %s\n%s", diagnostic->severity, diagnostic->code,
				diagnostic->error_number, diagnostic->message,
				diagnostic->help ? diagnostic->help : "");
	const struct ppe_fix *fix;

	/* One that has a fix of its own must be shown. */
	for (size_t i = 0; (fix = ppe_diagnostic_fix(diagnostic, i)); i++)
		extend_text(&key, "\n%s", fix->text);
	return key;
}

/*
 * Names a repeat by its line in a file, and else by its text, unless that is the same as the
 * first's.
 */
static void add_place(const struct settings *settings, struct repeats *repeats,
		      const struct ppe_diagnostic *diagnostic, struct line_counter *counter)
{
	enum { LONGEST_QUOTED = 40 };
	const char *text = counter->text + diagnostic->start;
	size_t length = diagnostic->end - diagnostic->start;

	if (repeats->named == MOST_PLACES_NAMED)
		return;
	advance_to(counter, diagnostic->start);
	if (is_in_file(settings, diagnostic))
		extend_text(&repeats->places, "%s%zu", repeats->named++ ? ", " : "on lines ",
			    counter->line + 1);
	else if (length != repeats->first->end - repeats->first->start ||
		 memcmp(text, counter->text + repeats->first->start, length) != 0)
		extend_text(&repeats->places, "%s'%.*s%s'", repeats->named++ ? ", " : "for ",
			    (int)(length < LONGEST_QUOTED ? length : LONGEST_QUOTED), text,
			    length > LONGEST_QUOTED ? "..." : "");
}

static void print_repeats(const struct repeats *repeats)
{
	char *line = format_text("%zu more times", repeats->count - 1);

	if (repeats->places)
		extend_text(&line, ", %s%s", repeats->places,
			    repeats->named < repeats->count - 1 ? " and others" : "");
	say_wrapped(stderr, fprintf(stderr, "  also: "), 8, line);
	free(line);
}

/* `decode` has printed these beside their calls. They are known by their address. */
static json_t *find_causes_shown(const struct ppe_result *result)
{
	json_t *shown = must(json_object());
	const struct ppe_event *event;
	char key[32];

	for (size_t i = 0; (event = ppe_result_event(result, i)); i++) {
		if (!ppe_event_calls(event) || ppe_event_calls(event)->answer != PPE_FAILED)
			continue;
		snprintf(key, sizeof(key), "%p", (const void *)ppe_result_verdict(result, i));
		json_put(shown, key, json_true());
	}
	return shown;
}

/* For each diagnostic, the index of the first that says the same; SIZE_MAX if it has been shown. */
static size_t *find_firsts(const struct ppe_result *result)
{
	size_t count = ppe_result_diagnostic_count(result),
	       *firsts = must(calloc(count + 1, sizeof(*firsts)));
	json_t *seen = must(json_object()), *shown = find_causes_shown(result);

	for (size_t i = 0; i < count; i++) {
		const struct ppe_diagnostic *diagnostic = ppe_result_diagnostic(result, i);
		char *key = key_of(diagnostic),
		     *address = format_text("%p", (const void *)diagnostic);

		if (!json_object_get(shown, address) && !json_object_get(seen, key))
			json_put(seen, key, must(json_integer((json_int_t)i)));
		firsts[i] = json_object_get(shown, address) ?
				    SIZE_MAX :
				    (size_t)json_integer_value(json_object_get(seen, key));
		free(address);
		free(key);
	}
	json_decref(seen);
	json_decref(shown);
	return firsts;
}

void print_diagnostics(const struct settings *settings, const struct ppe_result *result)
{
	size_t count = ppe_result_diagnostic_count(result),
	       *firsts = count ? find_firsts(result) : NULL;
	struct repeats *repeats = count ? must(calloc(count, sizeof(*repeats))) : NULL;
	const struct line_counter start = { .text = ppe_result_text(result) };
	struct line_counter counter = start;

	for (size_t i = 0; i < count; i++) {
		if (firsts[i] == i)
			repeats[i] = (struct repeats){ .first = ppe_result_diagnostic(result, i) };
		else if (firsts[i] != SIZE_MAX)
			add_place(settings, &repeats[firsts[i]], ppe_result_diagnostic(result, i),
				  &counter);
		if (firsts[i] != SIZE_MAX)
			repeats[firsts[i]].count++;
	}
	counter = start;
	for (size_t i = 0; i < count; i++) {
		if (firsts[i] == i ||
		    (firsts[i] != SIZE_MAX && repeats[firsts[i]].count < FEWEST_FOLDED))
			print_diagnostic(settings, result, ppe_result_diagnostic(result, i),
					 &counter);
		if (repeats[i].count >= FEWEST_FOLDED)
			print_repeats(&repeats[i]);
		free(repeats[i].places);
	}
	free(repeats);
	free(firsts);
	print_assumed(settings, result);
}
