#include "print/spell.h"

#include "base/text.h"
#include "group/group.h"
#include "pmu/match.h"

#include <inttypes.h>

struct ppe_formatted ppe_start_formatting(const struct ppe_call *call,
					  const struct ppe_event *event)
{
	struct ppe_formatted formatted = {
		call, event, { .arena = call->arena }, { .arena = call->arena }, event->modifiers,
		false
	};

	formatted.modifiers.letters &= ~PPE_MOD_WEAK;
	return formatted;
}

void ppe_format_term(struct ppe_formatted *formatted, const char *name, const char *text,
		     uint64_t number)
{
	ppe_append_item(&formatted->terms, ",", name);
	if (text)
		ppe_appendf(&formatted->terms, ppe_is_plain_word(text) ? "=%s" : "='%s'", text);
	else
		ppe_appendf(&formatted->terms, number < 10 ? "=%" PRIu64 : "=0x%" PRIx64, number);
}

void ppe_format_pmu(struct ppe_formatted *formatted)
{
	const struct ppe_event *event = formatted->event;

	ppe_append(&formatted->head, event->flags & PPE_EVENT_WHOLE_FAMILY ?
					     ppe_family_name(formatted->call, event->pmu) :
					     event->pmu->name);
	formatted->head_is_pmu = true;
}

bool ppe_can_name_pmu(const struct ppe_pmu *pmu)
{
	return ppe_pmu_exists(pmu) && ppe_is_plain_word(pmu->name) && !ppe_is_glob(pmu->name);
}

bool ppe_can_name_on_pmu(const struct ppe_event *event)
{
	return event->type == event->pmu->type && !event->pmu->problem &&
	       !event->written->bp_type && ppe_can_name_pmu(event->pmu);
}

void ppe_format_words(struct ppe_formatted *formatted, unsigned int first)
{
	for (unsigned int word = first; word < PPE_CONFIG_WORDS; word++)
		if (formatted->event->config[word])
			ppe_format_term(formatted, ppe_config_word_name(word), NULL,
					formatted->event->config[word]);
}

void ppe_append_breakpoint(struct ppe_buffer *out, uint64_t address, uint64_t length,
			   uint64_t access)
{
	ppe_appendf(out, "mem:0x%" PRIx64 "/%" PRIu64 ":%s%s%s", address, length,
		    access & PPE_BP_READ ? "r" : "", access & PPE_BP_WRITE ? "w" : "",
		    access & PPE_BP_EXECUTE ? "x" : "");
}

static void format_breakpoint(struct ppe_formatted *formatted)
{
	const struct ppe_event *event = formatted->event;

	ppe_append_breakpoint(&formatted->head, event->config[1], event->config[2],
			      event->written->bp_type);
	if (event->config[0])
		ppe_format_term(formatted, "config", NULL, event->config[0]);
	/* A length of 0 before the colon would mean the default. */
	if (!event->config[2])
		ppe_format_term(formatted, "config2", NULL, 0);
	ppe_format_words(formatted, 3);
}

void ppe_format_numbers(struct ppe_formatted *formatted)
{
	const struct ppe_event *event = formatted->event;

	if (event->written->bp_type) {
		format_breakpoint(formatted);
		return;
	}
	ppe_appendf(&formatted->head, "%" PRIu32 ":0x%" PRIx64, event->type, event->config[0]);
	ppe_format_words(formatted, 1);
}

static void format_cpus(struct ppe_formatted *formatted)
{
	const struct ppe_event *event = formatted->event;
	char *rest, *range;

	/* Where an attr was opened is no part of it. */
	if (event->written->given)
		return;
	/* The rewriter narrows a software event again, if it finds it in the same group. */
	if (!event->written->terms->cpus && (ppe_is_software_context(event->pmu) ||
					     ppe_cpuset_equal(event->cpus, event->pmu->cpus)))
		return;
	rest = ppe_strdup(formatted->call->arena, event->cpus->text);
	while ((range = strsep(&rest, ",")) && *range)
		ppe_format_term(formatted, "cpu", range, 0);
}

void ppe_format_built_in(struct ppe_formatted *formatted)
{
	const struct ppe_terms *terms = formatted->event->written->terms;
	uint64_t number;

	for (size_t i = 0; i < terms->built_in.count; i++) {
		const struct ppe_built_in *term = &terms->built_in.items[i];

		if (term->id == PPE_TERM_NAME || term->id == PPE_TERM_CPU)
			continue;
		if (term->id == PPE_TERM_SINK) {
			ppe_append_item(&formatted->terms, ",", "@");
			ppe_append(&formatted->terms, term->term.text);
		} else if (term->term.text &&
			   ppe_parse_number(term->term.text, &number) != PPE_NOT_A_NUMBER) {
			/* perf's lexer would make a number of it, where the term wants text. */
			ppe_append_item(&formatted->terms, ",", term->term.name);
			ppe_appendf(&formatted->terms,
				    term->id == PPE_TERM_RATIO_TO_PREV ? "=%s.0" : "='%s'",
				    term->term.text);
		} else if (term->term.text) {
			ppe_format_term(formatted, term->term.name, term->term.text, 0);
		} else {
			ppe_append_item(&formatted->terms, ",", term->term.name);
			ppe_appendf(&formatted->terms, "=%" PRIu64, term->term.number);
		}
	}
	format_cpus(formatted);
}

void ppe_finish_formatting(struct ppe_formatted *formatted, struct ppe_buffer *out)
{
	ppe_append(out, ppe_buffer_text(&formatted->head));
	if (formatted->head_is_pmu || formatted->terms.length)
		ppe_appendf(out, "/%s/", ppe_buffer_text(&formatted->terms));
	else if (formatted->modifiers.letters || formatted->modifiers.precise)
		ppe_append(out, ":");
	ppe_append_modifiers(out, formatted->modifiers);
}

void ppe_format_groups(const struct ppe_call *call, const struct ppe_events *events,
		       struct ppe_buffer *out, ppe_formatter *format, void *context)
{
	struct ppe_group group = { 0 };

	while (ppe_next_group(events, &group)) {
		const struct ppe_group_node *written = ppe_written_group(group.events[0]);
		const char *name = written && written->name.text ? written->name.text : "";
		bool weak = group.events[0]->modifiers.letters & PPE_MOD_WEAK;
		bool braces = group.count > 1 || weak;

		ppe_append(out, out->length ? "," : "");
		if (braces)
			ppe_appendf(out, !*name || ppe_is_plain_word(name) ? "%s{" : "'%s'{", name);
		for (size_t i = 0; i < group.count; i++) {
			ppe_append(out, i ? "," : "");
			format(call, group.events[i], out, context);
		}
		ppe_append(out, !braces ? "" : weak ? "}:W" : "}");
	}
}
