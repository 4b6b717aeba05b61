#include "cli/show-decoded.h"

#include "cli/diagnostics.h"
#include "cli/json-answer.h"
#include "cli/show.h"
#include "cli/terminal.h"

#include <stdlib.h>
#include <string.h>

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

static void print_meaning(int indent, const struct ppe_event *event)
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
	else if (ppe_event_source(event) != PPE_SOURCE_BREAKPOINT)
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

void print_decoded(const struct ppe_result *result)
{
	size_t *lines = event_lines(result), groups = 0;
	const struct ppe_event *event;

	for (size_t i = 0; (event = ppe_result_event(result, i)); i++) {
		const struct ppe_calls *calls = ppe_event_calls(event);
		const struct ppe_event *next = ppe_result_event(result, i + 1);
		bool leads = next && ppe_event_leader(next) == i;
		int indent = leads || ppe_event_leader(event) != i ? 2 : 0;

		if (leads)
			print_group_heading(event, 1, &groups);
		print_title(indent, event);
		print_meaning(indent + 4, event);
		if (calls)
			print_calls(indent + 4, calls, lines[i]);
		if (calls && calls->answer == PPE_FAILED)
			print_cause(indent + 4, ppe_result_verdict(result, i));
	}
	free(lines);
}
