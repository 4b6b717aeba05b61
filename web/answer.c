/* Writes what the library says of a result as JSON. Debian has no jansson for emscripten. */
#include "web/web.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

static void put_key(struct writer *out, const char *key)
{
	fputs(out->needs_comma ? "," : "", out->stream);
	if (key)
		fprintf(out->stream, "\"%s\":", key);
	out->needs_comma = true;
}

void web_begin(struct writer *out, const char *key, char bracket)
{
	put_key(out, key);
	fputc(bracket, out->stream);
	out->needs_comma = false;
}

void web_end(struct writer *out, char bracket)
{
	fputc(bracket, out->stream);
	out->needs_comma = true;
}

void web_put_text(struct writer *out, const char *key, const char *text)
{
	size_t size;
	char *valid;

	if (!text)
		return;
	size = ppe_escape(text, PPE_ESCAPE_KEEP_CONTROLS, NULL, 0) + 1;
	valid = malloc(size);
	if (!valid)
		abort();
	ppe_escape(text, PPE_ESCAPE_KEEP_CONTROLS, valid, size);
	put_key(out, key);
	fputc('"', out->stream);
	for (const char *c = valid; *c; c++) {
		if ((unsigned char)*c < ' ' || *c == '"' || *c == '\\')
			fprintf(out->stream, "\\u%04x", *c);
		else
			fputc(*c, out->stream);
	}
	fputc('"', out->stream);
	free(valid);
}

/* A NaN writes nothing. */
static void put_number(struct writer *out, const char *key, double number)
{
	if (!isfinite(number))
		return;
	put_key(out, key);
	fprintf(out->stream, "%.17g", number);
}

static void put_truth(struct writer *out, const char *key, bool truth)
{
	put_key(out, key);
	fputs(truth ? "true" : "false", out->stream);
}

static void put_hex(struct writer *out, const char *key, uint64_t value)
{
	put_key(out, key);
	fprintf(out->stream, "\"0x%" PRIx64 "\"", value);
}

static void put_range(struct writer *out, size_t start, size_t end)
{
	put_number(out, "start", (double)start);
	put_number(out, "end", (double)end);
}

static void put_attr(struct writer *out, const struct ppe_event *event)
{
	struct ppe_attr_field fields[96];
	const size_t count = ppe_event_attr_fields(event, fields, COUNT_OF(fields));

	web_begin(out, "attr", '{');
	for (size_t i = 0; i < count && i < COUNT_OF(fields); i++) {
		if (fields[i].width > 32)
			put_hex(out, fields[i].name, fields[i].value);
		else
			put_number(out, fields[i].name, (double)fields[i].value);
	}
	web_end(out, '}');
}

static void put_meaning(struct writer *out, const struct ppe_meaning *meaning)
{
	if (!meaning)
		return;
	web_begin(out, "meaning", '{');
	web_put_text(out, "name", meaning->name);
	web_put_text(out, "terms", meaning->terms);
	web_put_text(out, "description", meaning->description);
	web_put_text(out, "quantity", meaning->quantity);
	web_put_text(out, "caveat", meaning->caveat);
	put_truth(out, "unlisted", meaning->is_unlisted);
	if (meaning->is_known) {
		put_hex(out, "config", meaning->config);
		put_hex(out, "config1", meaning->config1);
	}
	web_end(out, '}');
}

static void put_calls(struct writer *out, const struct ppe_calls *calls)
{
	static const char *const answers[] = { "unknown", "opened", "failed" };

	if (!calls)
		return;
	web_begin(out, "call", '{');
	web_put_text(out, "answer", answers[calls->answer]);
	web_put_text(out, "errno", calls->error_name);
	web_begin(out, "unknown", '[');
	for (const char *const *name = calls->unknown_fields; *name; name++)
		web_put_text(out, NULL, *name);
	web_end(out, ']');
	web_end(out, '}');
}

static void put_event(struct writer *out, const struct ppe_result *result, size_t index)
{
	static const char *const outcomes[] = { NULL,		"counts",	 "may-count",
						"never-counts", "group-refused", "refused" };
	const struct ppe_event *event = ppe_result_event(result, index);
	const struct ppe_diagnostic *verdict = ppe_result_verdict(result, index);
	char *canonical = NULL;

	ppe_event_canonical(event, &canonical);
	web_begin(out, NULL, '{');
	web_put_text(out, "name", ppe_event_name(event));
	web_put_text(out, "canonical", canonical);
	web_put_text(out, "pmu", ppe_pmu_name(ppe_event_pmu(event)));
	web_put_text(out, "cpus", ppe_event_cpus(event));
	web_put_text(out, "source", ppe_source_name(ppe_event_source(event)));
	web_put_text(out, "description", ppe_event_description(event));
	web_put_text(out, "outcome", outcomes[ppe_result_outcome(result, index)]);
	web_put_text(out, "errno", verdict ? ppe_errno_name(verdict->error_number) : NULL);
	web_put_text(out, "counter", ppe_result_counter(result, index));
	put_number(out, "share", ppe_result_share(result, index));
	put_number(out, "leader", (double)ppe_event_leader(event));
	put_truth(out, "added", ppe_event_flags(event) & PPE_EVENT_ADDED);
	put_range(out, ppe_event_start(event), ppe_event_end(event));
	put_attr(out, event);
	put_meaning(out, ppe_result_meaning(result, index));
	put_calls(out, ppe_event_calls(event));
	web_end(out, '}');
	free(canonical);
}

static void put_pmu(struct writer *out, const struct ppe_pmu *pmu)
{
	const struct ppe_field *field;

	web_begin(out, NULL, '{');
	web_put_text(out, "name", ppe_pmu_name(pmu));
	put_number(out, "type", ppe_pmu_type(pmu));
	put_truth(out, "uncore", ppe_pmu_kind(pmu) == PPE_PMU_UNCORE);
	web_begin(out, "fields", '[');
	for (size_t i = 0; !ppe_pmu_field(pmu, i, &field); i++) {
		if (field->problem)
			continue;
		web_begin(out, NULL, '{');
		web_put_text(out, "name", field->name);
		put_number(out, "word", field->word);
		put_hex(out, "mask", field->mask);
		web_end(out, '}');
	}
	web_end(out, ']');
	web_end(out, '}');
}

static void put_events(struct writer *out, const struct ppe_result *result)
{
	const size_t count = ppe_result_event_count(result);
	const struct ppe_pmu **seen = calloc(count + 1, sizeof(*seen));

	if (!seen)
		abort();
	web_begin(out, "events", '[');
	for (size_t i = 0; i < count; i++)
		put_event(out, result, i);
	web_end(out, ']');
	web_begin(out, "pmus", '[');
	for (size_t i = 0; i < count; i++) {
		const struct ppe_pmu *pmu = ppe_event_pmu(ppe_result_event(result, i)), **at = seen;

		while (*at && *at != pmu)
			at++;
		if (!*at)
			put_pmu(out, *at = pmu);
	}
	web_end(out, ']');
	free(seen);
}

static const char *need_name(enum ppe_need need)
{
	static const char *const names[] = { [PPE_NEEDS_TABLE] = "table",
					     [PPE_NEEDS_CPUID] = "cpuid",
					     [PPE_NEEDS_WHOLE_MACHINE] = "whole-machine",
					     [PPE_NEEDS_FOREIGN] = "foreign" };

	return (size_t)need < COUNT_OF(names) ? names[need] : NULL;
}

static void put_diagnostic(struct writer *out, const struct ppe_diagnostic *diagnostic)
{
	static const char *const severities[] = { "error", "warning", "note" };
	const struct ppe_fix *fix;

	web_begin(out, NULL, '{');
	web_put_text(out, "severity", severities[diagnostic->severity]);
	web_put_text(out, "code", diagnostic->code);
	web_put_text(out, "message", diagnostic->message);
	web_put_text(out, "help", diagnostic->help);
	web_put_text(out, "errno", ppe_errno_name(diagnostic->error_number));
	web_put_text(out, "need", need_name(ppe_diagnostic_need(diagnostic)));
	put_range(out, diagnostic->start, diagnostic->end);
	web_begin(out, "fixes", '[');
	for (size_t i = 0; (fix = ppe_diagnostic_fix(diagnostic, i)); i++) {
		web_begin(out, NULL, '{');
		put_range(out, fix->start, fix->end);
		web_put_text(out, "text", fix->text);
		web_put_text(out, "reason", fix->reason);
		web_end(out, '}');
	}
	web_end(out, ']');
	web_end(out, '}');
}

static void put_written(struct writer *out, const struct ppe_result *result)
{
	const size_t count = ppe_result_written(result, NULL, 0);
	struct ppe_range *ranges = calloc(count + 1, sizeof(*ranges));

	if (!ranges)
		abort();
	ppe_result_written(result, ranges, count);
	web_begin(out, "written", '[');
	for (size_t i = 0; i < count; i++) {
		web_begin(out, NULL, '{');
		put_range(out, ranges[i].start, ranges[i].end);
		web_end(out, '}');
	}
	web_end(out, ']');
	free(ranges);
}

static void put_metrics(struct writer *out, const struct ppe_result *result)
{
	const struct ppe_metric *metric;

	web_begin(out, "metrics", '[');
	for (size_t i = 0; ppe_result_is_plan(result) && (metric = ppe_result_metric(result, i));
	     i++) {
		web_begin(out, NULL, '{');
		web_put_text(out, "name", metric->name);
		web_put_text(out, "pmu", metric->pmu);
		web_put_text(out, "formula", metric->formula);
		web_put_text(out, "description", metric->description);
		web_put_text(out, "unavailable", metric->unavailable);
		web_end(out, '}');
	}
	web_end(out, ']');
}

static void put_matches(struct writer *out, const struct ppe_result *result)
{
	const struct ppe_search_row *row;

	web_begin(out, "matches", '[');
	for (size_t i = 0; (row = ppe_result_search_row(result, i)); i++) {
		web_begin(out, NULL, '{');
		web_put_text(out, "name", row->name);
		web_put_text(out, "description", row->description);
		web_put_text(out, "quantity", row->quantity);
		web_put_text(out, "caveat", row->caveat);
		put_truth(out, "metric", row->name && !row->event);
		put_truth(out, "related", row->is_related);
		put_truth(out, "best", row->is_best);
		web_end(out, '}');
	}
	web_end(out, ']');
}

static void put_assumed(struct writer *out, const struct ppe_result *result)
{
	const struct ppe_fact *fact;

	web_begin(out, "assumed", '[');
	for (size_t i = 0; (fact = ppe_result_assumed(result, i)); i++) {
		web_begin(out, NULL, '{');
		web_put_text(out, "statement", fact->statement);
		web_put_text(out, "help", fact->help);
		web_end(out, '}');
	}
	web_end(out, ']');
}

void web_put_result(struct writer *out, const struct ppe_result *result)
{
	const struct ppe_diagnostic *diagnostic;

	put_truth(out, "ok", ppe_result_ok(result));
	web_put_text(out, "text", ppe_result_text(result));
	web_put_text(out, "command", ppe_result_command(result));
	/* A search may find thousands of events, and its rows say enough of them. */
	if (!ppe_result_search_row(result, 0))
		put_events(out, result);
	web_begin(out, "diagnostics", '[');
	for (size_t i = 0; (diagnostic = ppe_result_diagnostic(result, i)); i++)
		put_diagnostic(out, diagnostic);
	web_end(out, ']');
	put_written(out, result);
	put_metrics(out, result);
	put_matches(out, result);
	put_assumed(out, result);
}

void web_put_machine(struct writer *out, struct ppe_machine *machine)
{
	const char *notice;

	web_put_text(out, "need", need_name(ppe_machine_need(machine)));
	web_put_text(out, "tableSource", ppe_machine_table_source(machine, 0));
	web_begin(out, "notices", '[');
	for (size_t i = 0; (notice = ppe_machine_notice(machine, i)); i++)
		web_put_text(out, NULL, notice);
	web_end(out, ']');
}
