/* The one writer of JSON, on jansson: values, and whole results. */
#include "cli/cli.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Pure ASCII, so that no control character reaches a terminal through the JSON. */
enum { DUMP_FLAGS = JSON_COMPACT | JSON_ENSURE_ASCII | JSON_ENCODE_ANY };

json_t *json_text(const char *text)
{
	json_t *value = text ? json_string(text) : NULL;
	char *valid;

	if (value || !text)
		return value;
	/* jansson takes only UTF-8. */
	valid = escaped(text, PPE_ESCAPE_KEEP_CONTROLS);
	value = must(json_string(valid));
	free(valid);
	return value;
}

json_t *json_hex(uint64_t value)
{
	char text[24];

	snprintf(text, sizeof(text), "0x%" PRIx64, value);
	return must(json_string_nocheck(text));
}

static json_t *json_count(uint64_t value)
{
	return must(json_integer((json_int_t)value));
}

json_t *json_number(double value)
{
	return isfinite(value) ? must(json_real(value)) : json_null();
}

/* DEL is the one control character that jansson leaves as it is. */
static int write_piece(const char *piece, size_t size, void *stream)
{
	for (size_t i = 0; i < size; i++) {
		if (piece[i] == '\x7f')
			fputs("\\u007f", stream);
		else
			putc_unlocked(piece[i], stream);
	}
	return 0;
}

static void dump(FILE *stream, json_t *value, size_t flags)
{
	if (json_dump_callback(must(value), write_piece, stream, DUMP_FLAGS | flags))
		must(NULL);
	json_decref(value);
}

void print_json(FILE *stream, json_t *value)
{
	dump(stream, value, 0);
}

void print_members(FILE *stream, json_t *object)
{
	dump(stream, object, JSON_EMBED);
}

/* In pieces, since jansson would copy a text that may be a whole log. */
static void print_long_text(FILE *stream, const char *text)
{
	enum { PIECE_BYTES = 64 << 10, LONGEST_CHARACTER = 4 };

	putc('"', stream);
	while (*text) {
		size_t length = strnlen(text, PIECE_BYTES);
		char *piece, *dumped;
		json_t *value;

		while ((text[length] & 0xc0) == 0x80 && length < PIECE_BYTES + LONGEST_CHARACTER)
			length++;
		piece = must(strndup(text, length));
		value = json_text(piece);
		dumped = must(json_dumps(value, DUMP_FLAGS));
		write_piece(dumped + 1, strlen(dumped) - 2, stream);
		free(dumped);
		json_decref(value);
		free(piece);
		text += length;
	}
	putc('"', stream);
}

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

static json_t *attr_json(const struct ppe_event *event)
{
	struct ppe_attr_field fields[MOST_ATTR_FIELDS];
	size_t count = ppe_event_attr_fields(event, fields, COUNT_OF(fields));
	json_t *attr = must(json_object());

	for (size_t i = 0; i < count; i++)
		json_put(attr, fields[i].name,
			 fields[i].width > 32 ? json_hex(fields[i].value) :
						json_count(fields[i].value));
	return attr;
}

static json_t *terms_json(const struct ppe_event *event)
{
	json_t *terms = must(json_array());
	const struct ppe_term *term;

	for (size_t i = 0; (term = ppe_event_term(event, i)); i++)
		json_add(terms, json_pack("{ssso}", "name", term->name, "value",
					  term->text	     ? json_text(term->text) :
					  term->number >> 53 ? json_hex(term->number) :
							       json_count(term->number)));
	return terms;
}

static json_t *flags_json(uint64_t flags)
{
	json_t *names = must(json_array());

	for (size_t i = 0; i < COUNT_OF(flag_names); i++)
		if (flags & flag_names[i].flag)
			json_add(names, json_text(flag_names[i].name));
	return names;
}

static void put_details(json_t *object, const struct ppe_event *event)
{
	char *counters = counters_text(event);

	json_put(object, "long_description", json_text(ppe_event_long_description(event)));
	json_put(object, "topic", json_text(ppe_event_topic(event)));
	json_put(object, "counters", json_text(*counters ? counters : NULL));
	free(counters);
}

static void put_calls(json_t *object, const struct ppe_calls *calls)
{
	static const char *const answers[] = { "unknown", "opened", "failed" };
	json_t *unknown = must(json_array());
	json_t *call =
		must(json_pack("{ss so* sI sb}", "answer", answers[calls->answer], "errno",
			       json_text(calls->error_name), "count", (json_int_t)calls->count,
			       "group_unknown", calls->group_unknown));

	if (calls->has_target) {
		json_put(call, "pid", must(json_integer(calls->pid)));
		json_put(call, "tasks", json_count(calls->tasks));
		json_put(call, "cpus", json_text(calls->cpus));
	}
	for (const char *const *name = calls->unknown_fields; *name; name++)
		json_add(unknown, json_text(*name));
	json_put(object, "unknown", unknown);
	json_put(object, "call", call);
}

/* NULL for an event that no hardware counts. */
static json_t *meaning_json(const struct ppe_event *event, const struct ppe_meaning *meaning)
{
	const enum ppe_pmu_kind kind = ppe_pmu_kind(ppe_event_pmu(event));

	if (!meaning || kind == PPE_PMU_SOFTWARE || kind == PPE_PMU_TOOL)
		return NULL;
	return must(json_pack("{so* so* so* so* so* sb so* so*}", "event", json_text(meaning->name),
			      "terms", json_text(meaning->terms), "description",
			      json_text(meaning->description), "quantity",
			      json_text(meaning->quantity), "caveat", json_text(meaning->caveat),
			      "unlisted", meaning->is_unlisted, "config",
			      meaning->is_known ? json_hex(meaning->config) : NULL, "config1",
			      meaning->config1 ? json_hex(meaning->config1) : NULL));
}

static json_t *event_json(const struct settings *settings, const struct ppe_result *result,
			  size_t index)
{
	static const char *const outcomes[] = { NULL,		"counts",	 "may-count",
						"never-counts", "group-refused", "refused" };
	const struct ppe_event *event = ppe_result_event(result, index);
	const struct ppe_diagnostic *verdict = ppe_result_verdict(result, index);
	char *canonical = canonical_text(event);
	json_t *object = must(json_object());

	json_put(object, "name", json_text(ppe_event_name(event)));
	json_put(object, "pmu", json_text(ppe_pmu_name(ppe_event_pmu(event))));
	json_put(object, "leader", json_count(ppe_event_leader(event)));
	json_put(object, "cpus", json_text(ppe_event_cpus(event)));
	json_put(object, "scale", json_number(ppe_event_scale(event)));
	json_put(object, "unit", json_text(ppe_event_unit(event)));
	json_put(object, "attr", attr_json(event));
	json_put(object, "source", json_text(ppe_source_name(ppe_event_source(event))));
	json_put(object, "start", json_count(ppe_event_start(event)));
	json_put(object, "end", json_count(ppe_event_end(event)));
	json_put(object, "terms", terms_json(event));
	json_put(object, "flags", flags_json(ppe_event_flags(event)));
	json_put(object, "canonical", json_text(canonical));
	free(canonical);
	json_put(object, "known_as", json_text(ppe_event_known_as(event)));
	json_put(object, "group_name", json_text(ppe_event_group_name(event)));
	if (verdict)
		json_put(object, "errno", json_text(ppe_errno_name(verdict->error_number)));
	if (!isnan(ppe_result_share(result, index)))
		json_put(object, "share", json_number(ppe_result_share(result, index)));
	json_put(object, "outcome", json_text(outcomes[ppe_result_outcome(result, index)]));
	json_put(object, "meaning", meaning_json(event, ppe_result_meaning(result, index)));
	if (ppe_event_default_period(event))
		json_put(object, "default_period", json_count(ppe_event_default_period(event)));
	if (settings->command->describes_events || settings->verbose)
		json_put(object, "description", json_text(ppe_event_description(event)));
	if (settings->verbose)
		put_details(object, event);
	if (ppe_event_calls(event))
		put_calls(object, ppe_event_calls(event));
	if (settings->command->folds_instances)
		json_put(object, "instances", json_count(ppe_event_instances(event)));
	return object;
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

static json_t *diagnostic_json(const struct settings *settings,
			       const struct ppe_diagnostic *diagnostic,
			       struct line_counter *counter)
{
	const char *advice = advice_for(diagnostic), *command = command_for(diagnostic);
	char *help = advice ? format_text("%s%s%s%s%s", diagnostic->help ? diagnostic->help : "",
					  diagnostic->help ? "; " : "", advice, command ? " " : "",
					  command ? command : "") :
			      NULL;
	json_t *object = must(json_pack(
		"{ss ss so sI sI so ss* so*}", "severity", severity_name(diagnostic), "code",
		diagnostic->code, "message", json_text(diagnostic->message), "start",
		(json_int_t)diagnostic->start, "end", (json_int_t)diagnostic->end, "fixes",
		fixes_json(diagnostic), "errno", ppe_errno_name(diagnostic->error_number), "help",
		json_text(help ? help : diagnostic->help)));

	free(help);
	if (is_in_file(settings, diagnostic)) {
		advance_to(counter, diagnostic->start);
		json_put(object, "line", json_integer((json_int_t)counter->line + 1));
		json_put(object, "column", json_integer((json_int_t)counter->column + 1));
	}
	return object;
}

json_t *diagnostics_json(const struct settings *settings, const struct ppe_result *result)
{
	struct line_counter counter = { .text = ppe_result_text(result) };
	const struct ppe_diagnostic *diagnostic;
	json_t *all = must(json_array());

	for (size_t i = 0; (diagnostic = ppe_result_diagnostic(result, i)); i++)
		json_add(all, diagnostic_json(settings, diagnostic, &counter));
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

/* The key comes after others. */
static void print_key(FILE *out, const char *key)
{
	putc(',', out);
	print_json(out, json_text(key));
	putc(':', out);
}

static void print_element(FILE *out, size_t index, json_t *value)
{
	fputs(index ? "," : "", out);
	print_json(out, value);
}

static json_t *fact_json(const struct ppe_fact *fact)
{
	char *help = fact->help ? fact_help(fact) : NULL;
	json_t *object = must(json_pack("{ss so* so so ss so*}", "fact", fact->name, "pmu",
					json_text(fact->pmu), "value", json_text(fact->value),
					"statement", json_text(fact->statement), "source",
					fact_source(fact), "help", json_text(help)));

	free(help);
	return object;
}

static json_t *facts_array(const struct ppe_result *result,
			   const struct ppe_fact *(*get)(const struct ppe_result *, size_t))
{
	json_t *all = must(json_array());
	const struct ppe_fact *fact;

	for (size_t i = 0; (fact = get(result, i)); i++)
		json_add(all, fact_json(fact));
	return all;
}

json_t *assumed_json(const struct ppe_result *result)
{
	return ppe_result_assumed(result, 0) ? facts_array(result, ppe_result_assumed) : NULL;
}

json_t *facts_json(const struct ppe_result *result)
{
	return facts_array(result, ppe_result_fact);
}

/* Its arrays are printed an element at a time, since a long log has too many to hold at once. */
void print_result_json(FILE *out, const struct settings *settings, const struct ppe_result *result,
		       json_t *more)
{
	struct line_counter counter = { .text = ppe_result_text(result) };
	const size_t events = ppe_result_event_count(result),
		     diagnostics = ppe_result_diagnostic_count(result);
	json_t *value;
	size_t index;

	putc('{', out);
	print_members(out, json_pack("{sb}", "ok",
				     ppe_result_ok(result) &&
					     !json_is_false(json_object_get(more, "ok"))));
	print_key(out, "text");
	print_long_text(out, counter.text);
	print_key(out, "events");
	putc('[', out);
	for (size_t i = 0; i < events; i++)
		print_element(out, i, event_json(settings, result, i));
	putc(']', out);
	print_key(out, "diagnostics");
	putc('[', out);
	for (size_t i = 0; i < diagnostics; i++)
		print_element(
			out, i,
			diagnostic_json(settings, ppe_result_diagnostic(result, i), &counter));
	json_array_foreach (json_object_get(more, "diagnostics"), index, value)
		print_element(out, diagnostics + index, json_incref(value));
	putc(']', out);
	if (ppe_result_assumed(result, 0)) {
		print_key(out, "assumed");
		print_json(out, assumed_json(result));
	}
	if (ppe_result_output(result)) {
		print_key(out, "output");
		print_long_text(out, ppe_result_output(result));
	}
	if (ppe_result_command(result)) {
		print_key(out, "command");
		print_long_text(out, ppe_result_command(result));
	}
	if (settings->command->lists_fields) {
		print_key(out, "fields");
		putc('[', out);
		for (size_t i = 0; i < events; i++)
			print_element(out, i, fields_json(ppe_result_event(result, i)));
		putc(']', out);
	}
	json_object_del(more, "diagnostics");
	json_object_del(more, "ok");
	if (json_object_size(more)) {
		putc(',', out);
		print_members(out, json_incref(more));
	}
	putc('}', out);
	json_decref(more);
}
