/*
 * Results as JSON. The fixed keys are printed as they come and jansson writes the values that need
 * care: a tree for each event would double the time that --batch takes.
 */
#include "cli/json-answer.h"

#include "cli/diagnostics.h"
#include "cli/show.h"
#include "cli/terminal.h"

#include <inttypes.h>
#include <stdlib.h>

static const struct {
	uint64_t flag;
	const char *name;
} flag_names[] = {
	{ PPE_EVENT_WEAK, "weak" },
	{ PPE_EVENT_PRECISE_MAX, "precise_max" },
	{ PPE_EVENT_SAMPLE_READ, "sample_read" },
	{ PPE_EVENT_BPF, "bpf" },
	{ PPE_EVENT_RETIRE_LATENCY, "retire_latency" },
	{ PPE_EVENT_NO_REGROUP, "no_regroup" },
	{ PPE_EVENT_SAMPLES, "samples" },
	{ PPE_EVENT_ADDED, "added" },
	{ PPE_EVENT_WILDCARD, "wildcard" },
	{ PPE_EVENT_PER_PACKAGE, "per_package" },
	{ PPE_EVENT_SNAPSHOT, "snapshot" },
	{ PPE_EVENT_DEPRECATED, "deprecated" },
	{ PPE_EVENT_BIND_TO_CPUS, "bind_to_cpus" },
	{ PPE_EVENT_TOPDOWN_SLOTS, "topdown_slots" },
	{ PPE_EVENT_TOPDOWN_METRIC, "topdown_metric" },
	{ PPE_EVENT_OWN_CPUS, "own_cpus" },
};

/* Nothing is printed for a NULL text. */
static void print_text(FILE *out, const char *key, const char *text)
{
	if (!text)
		return;
	fputs(key, out);
	print_json_text(out, text);
}

static void print_attr(FILE *out, const struct ppe_event *event)
{
	struct ppe_attr_field fields[MOST_ATTR_FIELDS];
	size_t count = ppe_event_attr_fields(event, fields, COUNT_OF(fields));

	for (size_t i = 0; i < count; i++)
		fprintf(out,
			fields[i].width > 32 ? "%s\"%s\":\"0x%" PRIx64 "\"" : "%s\"%s\":%" PRIu64,
			i ? "," : "", fields[i].name, fields[i].value);
}

static void print_terms(FILE *out, const struct ppe_event *event)
{
	const struct ppe_term *term;

	for (size_t i = 0; (term = ppe_event_term(event, i)); i++) {
		json_t *value = term->text	   ? json_text(term->text) :
				term->number >> 53 ? json_hex(term->number) :
						     json_integer((json_int_t)term->number);

		fputs(i ? "," : "", out);
		print_json(out, json_pack("{ssso}", "name", term->name, "value", value));
	}
}

static void print_flags(FILE *out, uint64_t flags)
{
	for (size_t i = 0, printed = 0; i < COUNT_OF(flag_names); i++)
		if (flags & flag_names[i].flag)
			fprintf(out, "%s\"%s\"", printed++ ? "," : "", flag_names[i].name);
}

static void print_details(FILE *out, const struct ppe_event *event)
{
	char *counters = counters_text(event);

	print_text(out, ",\"long_description\":", ppe_event_long_description(event));
	print_text(out, ",\"topic\":", ppe_event_topic(event));
	print_text(out, ",\"counters\":", *counters ? counters : NULL);
	free(counters);
}

static void print_calls(FILE *out, const struct ppe_calls *calls)
{
	static const char *const answers[] = { "unknown", "opened", "failed" };
	json_t *unknown = must(json_array());
	json_t *call = json_pack("{ss so* sI sb}", "answer", answers[calls->answer], "errno",
				 json_text(calls->error_name), "count", (json_int_t)calls->count,
				 "group_unknown", calls->group_unknown);

	if (calls->has_target) {
		json_put(call, "pid", json_integer(calls->pid));
		json_put(call, "tasks", json_integer((json_int_t)calls->tasks));
		json_put(call, "cpus", json_text(calls->cpus));
	}
	for (const char *const *name = calls->unknown_fields; *name; name++)
		json_add(unknown, json_text(*name));
	fputs(",\"unknown\":", out);
	print_json(out, unknown);
	fputs(",\"call\":", out);
	print_json(out, call);
}

static void print_event(FILE *out, const struct settings *settings, const struct ppe_event *event,
			const struct ppe_diagnostic *verdict)
{
	char *canonical = canonical_text(event);

	print_text(out, "{\"name\":", ppe_event_name(event));
	print_text(out, ",\"pmu\":", ppe_pmu_name(ppe_event_pmu(event)));
	fprintf(out, ",\"leader\":%zu,\"cpus\":\"%s\",\"scale\":", ppe_event_leader(event),
		ppe_event_cpus(event));
	print_json(out, json_real(ppe_event_scale(event)));
	print_text(out, ",\"unit\":", ppe_event_unit(event));
	fputs(",\"attr\":{", out);
	print_attr(out, event);
	fprintf(out, "},\"source\":\"%s\",\"start\":%zu,\"end\":%zu,\"terms\":[",
		ppe_source_name(ppe_event_source(event)), ppe_event_start(event),
		ppe_event_end(event));
	print_terms(out, event);
	fputs("],\"flags\":[", out);
	print_flags(out, ppe_event_flags(event));
	print_text(out, "],\"canonical\":", canonical);
	free(canonical);
	print_text(out, ",\"known_as\":", ppe_event_known_as(event));
	print_text(out, ",\"group_name\":", ppe_event_group_name(event));
	if (verdict)
		print_text(out, ",\"errno\":", ppe_errno_name(verdict->error_number));
	if (ppe_event_default_period(event))
		fprintf(out, ",\"default_period\":%" PRIu64, ppe_event_default_period(event));
	if (settings->command->describes_events || settings->verbose)
		print_text(out, ",\"description\":", ppe_event_description(event));
	if (settings->verbose)
		print_details(out, event);
	if (ppe_event_calls(event))
		print_calls(out, ppe_event_calls(event));
	if (settings->command->folds_instances)
		fprintf(out, ",\"instances\":%zu", ppe_event_instances(event));
	putc('}', out);
}

static json_t *fixes_json(const struct ppe_diagnostic *diagnostic)
{
	json_t *fixes = must(json_array());
	const struct ppe_fix *fix;

	for (size_t i = 0; (fix = ppe_diagnostic_fix(diagnostic, i)); i++)
		json_add(fixes,
			 json_pack("{sI sI so sb so*}", "start", (json_int_t)fix->start, "end",
				   (json_int_t)fix->end, "text", json_text(fix->text), "certain",
				   fix->certain, "reason", json_text(fix->reason)));
	return fixes;
}

static json_t *diag_json(const struct settings *settings, const struct ppe_diagnostic *diagnostic,
			 struct line_counter *counter)
{
	const char *advice = advice_for(diagnostic), *command = command_for(diagnostic);
	char *help = advice ? format_text("%s%s%s%s%s", diagnostic->help ? diagnostic->help : "",
					  diagnostic->help ? "; " : "", advice, command ? " " : "",
					  command ? command : "") :
			      NULL;
	json_t *diag = must(json_pack(
		"{ss ss so sI sI so ss* so*}", "severity", severity_name(diagnostic), "code",
		diagnostic->code, "message", json_text(diagnostic->message), "start",
		(json_int_t)diagnostic->start, "end", (json_int_t)diagnostic->end, "fixes",
		fixes_json(diagnostic), "errno", ppe_errno_name(diagnostic->error_number), "help",
		json_text(help ? help : diagnostic->help)));

	free(help);
	if (is_in_file(settings, diagnostic)) {
		advance_to(counter, diagnostic->start);
		json_put(diag, "line", json_integer((json_int_t)counter->line + 1));
		json_put(diag, "column", json_integer((json_int_t)counter->column + 1));
	}
	return diag;
}

json_t *diagnostics_json(const struct settings *settings, const struct ppe_result *result)
{
	struct line_counter counter = { .text = ppe_result_text(result) };
	const struct ppe_diagnostic *diagnostic;
	json_t *all = must(json_array());

	for (size_t i = 0; (diagnostic = ppe_result_diagnostic(result, i)); i++)
		json_add(all, diag_json(settings, diagnostic, &counter));
	return all;
}

json_t *fields_json(const struct ppe_event *event)
{
	const struct ppe_pmu *pmu = ppe_event_pmu(event);
	json_t *fields = must(json_object());
	const struct ppe_field *field;

	for (size_t i = 0;
	     ppe_event_type(event) == ppe_pmu_type(pmu) && !ppe_pmu_field(pmu, i, &field); i++) {
		char *name = escaped(field->name, 0);

		if (ppe_event_field_value(event, field))
			json_put(fields, name, json_hex(ppe_event_field_value(event, field)));
		free(name);
	}
	return fields;
}

/* One by one, since a long log has too many to hold at once. */
static void print_fields(FILE *out, const struct ppe_result *result)
{
	const struct ppe_event *event;

	fputs(",\"fields\":[", out);
	for (size_t i = 0; (event = ppe_result_event(result, i)); i++) {
		fputs(i ? "," : "", out);
		print_json(out, fields_json(event));
	}
	putc(']', out);
}

void print_result_json(FILE *out, const struct settings *settings, const struct ppe_result *result,
		       json_t *more)
{
	struct line_counter counter = { .text = ppe_result_text(result) };
	const struct ppe_diagnostic *diagnostic;
	const struct ppe_event *event;
	const char *key;
	json_t *value;
	size_t index;

	print_text(out,
		   ppe_result_ok(result) && !json_is_false(json_object_get(more, "ok")) ?
			   "{\"ok\":true,\"text\":" :
			   "{\"ok\":false,\"text\":",
		   counter.text);
	fputs(",\"events\":[", out);
	for (size_t i = 0; (event = ppe_result_event(result, i)); i++) {
		fputs(i ? "," : "", out);
		print_event(out, settings, event, ppe_result_verdict(result, i));
	}
	fputs("],\"diagnostics\":[", out);
	for (size_t i = 0; (diagnostic = ppe_result_diagnostic(result, i)); i++) {
		fputs(i ? "," : "", out);
		print_json(out, diag_json(settings, diagnostic, &counter));
	}
	json_array_foreach (json_object_get(more, "diagnostics"), index, value) {
		fputs(index || ppe_result_diagnostic_count(result) ? "," : "", out);
		print_json(out, json_incref(value));
	}
	json_object_del(more, "diagnostics");
	json_object_del(more, "ok");
	putc(']', out);
	print_text(out, ",\"output\":", ppe_result_output(result));
	if (settings->command->lists_fields)
		print_fields(out, result);
	json_object_foreach (more, key, value) {
		fprintf(out, ",\"%s\":", key);
		print_json(out, json_incref(value));
	}
	putc('}', out);
	json_decref(more);
}
