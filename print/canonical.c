/* Formats events as strings that resolve to the same attrs. */
#include "group/group.h"
#include "print/print.h"
#include "resolve/job.h"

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

static void append_breakpoint(struct ppe_buffer *out, uint64_t address, uint64_t length,
			      uint64_t access)
{
	ppe_appendf(out, "mem:0x%" PRIx64 "/%" PRIu64 ":%s%s%s", address, length,
		    access & PPE_BP_READ ? "r" : "", access & PPE_BP_WRITE ? "w" : "",
		    access & PPE_BP_EXECUTE ? "x" : "");
}

static void format_breakpoint(struct ppe_formatted *formatted)
{
	const struct ppe_event *event = formatted->event;

	append_breakpoint(&formatted->head, event->config[1], event->config[2],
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

	/* The string for a log's attr leaves out the CPUs that it was opened on. */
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
		const char *name =
			written && written->name.text &&
					!(group.events[0]->flags & PPE_EVENT_NO_GROUP_NAME) ?
				written->name.text :
				"";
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

static bool is_built_in_name(const char *name)
{
	for (size_t i = 0; ppe_built_in_term_name(i); i++)
		if (ppe_equal(ppe_built_in_term_name(i), name))
			return true;
	return false;
}

/* Fields overlap (ldlat, frontend, offcore_rsp): the one that was used says what is meant. */
static int preference(const struct ppe_event *event, const struct ppe_field *field)
{
	const struct ppe_settings *settings = &event->definition->settings;
	const struct ppe_terms *terms = event->written->terms;
	int score = __builtin_popcountll(field->mask);

	for (size_t i = 0; i < settings->count; i++)
		score |= ppe_equal(settings->items[i].name, field->name) << 8;
	for (size_t i = 0; i < terms->config.count; i++)
		score |= ppe_equal(terms->config.items[i].name.text, field->name) << 9;
	return score | ppe_equal(field->name, "event") << 10;
}

static const struct ppe_field *field_covering(struct ppe_formatted *formatted, unsigned int word,
					      uint64_t bit)
{
	struct ppe_pmu *pmu = formatted->event->pmu;
	size_t count = ppe_pmu_format_count(formatted->call, pmu);
	const struct ppe_field *best = NULL;

	for (size_t i = 0; i < count; i++) {
		const struct ppe_field *field = ppe_pmu_format_at(formatted->call, pmu, i);

		if (field->word == word && field->mask & bit && ppe_is_plain_word(field->name) &&
		    !is_built_in_name(field->name) &&
		    (!best ||
		     preference(formatted->event, field) > preference(formatted->event, best)))
			best = field;
	}
	return best;
}

void ppe_format_differences(struct ppe_formatted *formatted, const uint64_t base[PPE_CONFIG_WORDS])
{
	for (unsigned int word = 0; word < PPE_CONFIG_WORDS; word++) {
		uint64_t value = formatted->event->config[word], left = value ^ base[word];
		size_t before = formatted->terms.length;
		const struct ppe_field *field;

		while (left && (field = field_covering(formatted, word, left & -left))) {
			ppe_format_term(formatted, field->name, NULL,
					ppe_extract(value, field->mask));
			left &= ~field->mask;
		}
		if (left) {
			formatted->terms.length = before;
			ppe_format_term(formatted, ppe_config_word_name(word), NULL, value);
		}
	}
}

static bool encode_alone(const struct ppe_formatted *formatted,
			 const struct ppe_definition *definition, struct ppe_encoding *encoding)
{
	return ppe_encode(formatted->call, (struct ppe_match){ formatted->event->pmu, definition },
			  &ppe_no_terms, encoding, NULL);
}

void ppe_format_fields(struct ppe_formatted *formatted)
{
	struct ppe_encoding defaults;

	encode_alone(formatted, &ppe_by_terms, &defaults);
	ppe_format_differences(formatted, defaults.config.words);
	if (!formatted->terms.length)
		ppe_format_term(formatted, "config", NULL, formatted->event->config[0]);
}

static void format_on_pmu(struct ppe_formatted *formatted)
{
	const struct ppe_event *event = formatted->event;
	const struct ppe_definition *definition = event->definition;
	bool by_name = definition->settings.count && definition->name &&
		       ppe_is_plain_word(definition->name) &&
		       !ppe_pmu_has_format(formatted->call, event->pmu, definition->name);
	struct ppe_encoding encoding;
	uint64_t *base = encoding.config.words;

	ppe_format_pmu(formatted);
	encode_alone(formatted, by_name ? definition : &ppe_by_terms, &encoding);
	if (by_name) {
		ppe_append(&formatted->terms, definition->name);
		for (size_t i = 0; i < definition->settings.count; i++) {
			const struct ppe_setting *setting = &definition->settings.items[i];
			const struct ppe_field *field =
				setting->is_parameter ?
					ppe_pmu_format(formatted->call, event->pmu, setting->name) :
					NULL;

			if (!field)
				continue;
			ppe_format_term(formatted, field->name, NULL,
					ppe_extract(event->config[field->word], field->mask));
			base[field->word] = (base[field->word] & ~field->mask) |
					    (event->config[field->word] & field->mask);
		}
	}
	ppe_format_differences(formatted, base);
	/* Empty slashes are the usual way to write an AUX PMU or IBS, and odd for anything else. */
	if (!formatted->terms.length && event->pmu->kind != PPE_PMU_AUX &&
	    event->pmu->kind != PPE_PMU_OTHER)
		ppe_format_term(formatted, "config", NULL, event->config[0]);
}

/* Whether the definition alone gives the event's bits. */
static bool is_as_defined(const struct ppe_formatted *formatted)
{
	struct ppe_encoding alone;

	return formatted->event->definition->name &&
	       encode_alone(formatted, formatted->event->definition, &alone) &&
	       !memcmp(alone.config.words, formatted->event->config, sizeof(alone.config.words));
}

static void format_head(struct ppe_formatted *formatted, bool needs_terms)
{
	const struct ppe_event *event = formatted->event;
	enum ppe_source source = event->definition->source;
	bool goes_by_name = source == PPE_SOURCE_SOFTWARE || source == PPE_SOURCE_TOOL ||
			    (source == PPE_SOURCE_TRACEPOINT && !needs_terms);

	if (goes_by_name && is_as_defined(formatted)) {
		ppe_append(&formatted->head, ppe_usual_name(event->definition));
	} else if (source == PPE_SOURCE_GENERIC && is_as_defined(formatted)) {
		ppe_format_pmu(formatted);
		ppe_appendf(&formatted->terms, "hw:%s", ppe_usual_name(event->definition));
	} else if (source == PPE_SOURCE_GENERIC && event->flags & PPE_EVENT_BIND_TO_CPUS &&
		   !(event->flags & PPE_EVENT_CORE_UNSAID)) {
		ppe_format_pmu(formatted);
		ppe_format_term(formatted,
				event->type == PPE_TYPE_HARDWARE ? "legacy-hardware-config" :
								   "legacy-cache-config",
				NULL, event->config[0]);
		ppe_format_words(formatted, 1);
	} else if (!ppe_can_name_on_pmu(event)) {
		ppe_format_numbers(formatted);
	} else {
		format_on_pmu(formatted);
	}
}

static void format_event(const struct ppe_call *call, const struct ppe_event *event,
			 struct ppe_buffer *out, void *in_its_group)
{
	struct ppe_formatted formatted = ppe_start_formatting(call, event);
	const struct ppe_built_in *name = ppe_find_term(event->written->terms, PPE_TERM_NAME);
	bool samples = event->flags & PPE_EVENT_SAMPLES;
	/*
	 * If the string as written kept the event from sampling, the canonical one must say so with
	 * period=0.
	 */
	bool held_back = event->flags & PPE_EVENT_RECORDED && !samples &&
			 !ppe_rate_term(event->written->terms) &&
			 event->pmu->kind != PPE_PMU_TOOL &&
			 (!in_its_group || event->flags & PPE_EVENT_ADDED);

	if (!in_its_group && !samples)
		formatted.modifiers.letters &= ~PPE_MOD_SAMPLE_READ;
	format_head(&formatted, held_back);
	ppe_format_built_in(&formatted);
	if (held_back)
		ppe_format_term(&formatted, "period", NULL, 0);
	if (name)
		ppe_format_term(&formatted, "name", name->term.text, 0);
	ppe_finish_formatting(&formatted, out);
}

const char *ppe_canonical_event(const struct ppe_call *call, const struct ppe_event *event)
{
	struct ppe_buffer out = { .arena = call->arena };

	format_event(call, event, &out, NULL);
	return ppe_buffer_text(&out);
}

const char *ppe_canonical_events(const struct ppe_call *call, const struct ppe_events *events)
{
	struct ppe_buffer out = { .arena = call->arena };
	bool in_its_group = true;

	ppe_format_groups(call, events, &out, format_event, &in_its_group);
	return ppe_buffer_text(&out);
}
