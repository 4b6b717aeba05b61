/* Results as JSON. Events are printed one by one, so a million of them need no tree. */
#include "cli/cli.h"

#include <inttypes.h>
#include <stdlib.h>

/* Pure ASCII, so that no control character reaches a terminal through the JSON. */
enum { DUMP_FLAGS = JSON_COMPACT | JSON_ENSURE_ASCII | JSON_ENCODE_ANY };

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

json_t *json_text(const char *text)
{
	char *valid = text ? escaped(text, PPE_ESCAPE_KEEP_CONTROLS) : NULL;
	json_t *value = valid ? json_string_nocheck(valid) : NULL;

	free(valid);
	return text ? must(value) : NULL;
}

json_t *json_hex(uint64_t value)
{
	char text[24];

	snprintf(text, sizeof(text), "0x%" PRIx64, value);
	return must(json_string_nocheck(text));
}

/* A NULL value leaves the key out. */
void json_put(json_t *object, const char *key, json_t *value)
{
	if (value && json_object_set_new_nocheck(must(object), key, value))
		must(NULL);
}

void json_add(json_t *array, json_t *value)
{
	if (json_array_append_new(array, value))
		must(NULL);
}

void print_json(FILE *stream, json_t *value)
{
	char *text = must(json_dumps(must(value), DUMP_FLAGS));

	/* DEL is the one control character that jansson leaves as it is. */
	for (const char *c = text; *c; c++) {
		if (*c == '\x7f')
			fputs("\\u007f", stream);
		else
			putc_unlocked(*c, stream);
	}
	free(text);
	json_decref(value);
}

static json_t *attr_json(const struct ppe_event *event)
{
	struct ppe_attr_field fields[MOST_ATTR_FIELDS];
	size_t count = ppe_event_attr_fields(event, fields, COUNT_OF(fields));
	json_t *attr = json_object();

	for (size_t i = 0; i < count; i++)
		json_put(attr, fields[i].name,
			 fields[i].width > 32 ? json_hex(fields[i].value) :
						must(json_integer((json_int_t)fields[i].value)));
	return attr;
}

static json_t *terms_json(const struct ppe_event *event)
{
	json_t *terms = must(json_array());
	const struct ppe_term *term;

	for (size_t i = 0; (term = ppe_event_term(event, i)); i++) {
		json_t *value = term->text	   ? json_text(term->text) :
				term->number >> 53 ? json_hex(term->number) :
						     json_integer((json_int_t)term->number);

		json_add(terms, json_pack("{ssso}", "name", term->name, "value", value));
	}
	return terms;
}

json_t *event_json(const struct ppe_event *event)
{
	uint64_t period = ppe_event_default_period(event);
	json_t *flags = must(json_array()), *object;
	char *canonical = canonical_text(event);

	for (size_t i = 0; i < COUNT_OF(flag_names); i++)
		if (ppe_event_flags(event) & flag_names[i].flag)
			json_add(flags, json_string(flag_names[i].name));
	object = json_pack(
		"{so so sI ss sf so so ss sI sI so so}", "name", json_text(ppe_event_name(event)),
		"pmu", json_text(ppe_pmu_name(ppe_event_pmu(event))), "leader",
		(json_int_t)ppe_event_leader(event), "cpus", ppe_event_cpus(event), "scale",
		ppe_event_scale(event), "unit", json_text(ppe_event_unit(event)), "attr",
		attr_json(event), "source", ppe_source_name(ppe_event_source(event)), "start",
		(json_int_t)ppe_event_start(event), "end", (json_int_t)ppe_event_end(event),
		"terms", terms_json(event), "flags", flags);
	json_put(object, "canonical", json_text(canonical));
	free(canonical);
	json_put(object, "known_as", json_text(ppe_event_known_as(event)));
	json_put(object, "group_name", json_text(ppe_event_group_name(event)));
	json_put(object, "default_period", period ? json_integer((json_int_t)period) : NULL);
	return must(object);
}

json_t *diagnostic_json(const struct ppe_diagnostic *diagnostic)
{
	static const char *const severities[] = { "error", "warning", "note" };
	json_t *fixes = must(json_array()), *object;
	const struct ppe_fix *fix;
	char *help = NULL;

	for (size_t i = 0; (fix = ppe_diagnostic_fix(diagnostic, i)); i++)
		json_add(fixes,
			 json_pack("{sI sI so sb so*}", "start", (json_int_t)fix->start, "end",
				   (json_int_t)fix->end, "text", json_text(fix->text), "certain",
				   fix->certain, "reason", json_text(fix->reason)));
	object = json_pack("{ss ss so sI sI so}", "severity", severities[diagnostic->severity],
			   "code", diagnostic->code, "message", json_text(diagnostic->message),
			   "start", (json_int_t)diagnostic->start, "end",
			   (json_int_t)diagnostic->end, "fixes", fixes);
	json_put(object, "errno", json_text(ppe_errno_name(diagnostic->error_number)));
	if (advice_for(diagnostic))
		help = format_text("%s; %s", diagnostic->help, advice_for(diagnostic));
	json_put(object, "help", json_text(help ? help : diagnostic->help));
	free(help);
	return must(object);
}

void print_result_json(const struct settings *settings, const struct ppe_result *result,
		       json_t *more)
{
	struct line_counter counter = { .text = ppe_result_text(result) };
	const struct ppe_diagnostic *diagnostic;
	const struct ppe_event *event;
	const char *key;
	json_t *value;

	printf("{\"ok\":%s,\"text\":", ppe_result_ok(result) ? "true" : "false");
	print_json(stdout, json_text(counter.text));
	fputs(",\"events\":[", stdout);
	for (size_t i = 0; (event = ppe_result_event(result, i)); i++) {
		value = event_json(event);
		if (settings->command == &list_command || settings->command == &decode_command ||
		    settings->verbose)
			json_put(value, "description", json_text(ppe_event_description(event)));
		if (settings->command == &list_command)
			json_put(value, "instances",
				 json_integer((json_int_t)ppe_event_instances(event)));
		fputs(i ? "," : "", stdout);
		print_json(stdout, value);
	}
	fputs("],\"diagnostics\":[", stdout);
	for (size_t i = 0; (diagnostic = ppe_result_diagnostic(result, i)); i++) {
		value = diagnostic_json(diagnostic);
		if (settings->from) {
			advance_to(&counter, diagnostic->start);
			json_put(value, "line", json_integer((json_int_t)counter.line + 1));
			json_put(value, "column", json_integer((json_int_t)counter.column + 1));
		}
		fputs(i ? "," : "", stdout);
		print_json(stdout, value);
	}
	putchar(']');
	if (ppe_result_output(result)) {
		fputs(",\"output\":", stdout);
		print_json(stdout, json_text(ppe_result_output(result)));
	}
	json_object_foreach (more, key, value) {
		printf(",\"%s\":", key);
		print_json(stdout, json_incref(value));
	}
	putchar('}');
	json_decref(more);
}
