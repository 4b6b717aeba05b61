#include "resolve/encode.h"

#include "base/bits.h"
#include "driver/extended-type.h"
#include "pmu/catalog.h"
#include "pmu/cores.h"
#include "pmu/format.h"
#include "pmu/load.h"
#include "pmu/match.h"
#include "resolve/explain/explain.h"
#include "resolve/terms.h"

#include <inttypes.h>

const struct ppe_definition ppe_by_terms = { .source = PPE_SOURCE_TERMS };

/* Above the named event. Each layer replaces the bits of those before it. */
enum layer { WHOLE_WORD, EVENT_FIELD, OTHER_FIELD, LAYER_COUNT };

struct placement {
	const struct ppe_config_term *term;
	enum layer layer;
	unsigned int word;
	uint64_t mask, bits;
};

struct state {
	struct ppe_encoder *encoder;
	struct ppe_job *job;
	struct ppe_pmu *pmu;
	struct ppe_span name_span; /* where the named event stands */
	bool has_hw_term;
	struct placement *placed;
	size_t placed_count;
};

/* Records a miss, and returns whether it is to be explained. */
static bool miss(struct state *state, enum ppe_miss kind)
{
	struct ppe_encoder *encoder = state->encoder;

	if (!encoder->miss || kind < encoder->miss)
		encoder->miss = kind;
	encoder->miss_count++;
	return encoder->explain;
}

static const char *shown(const struct state *state, struct ppe_span span)
{
	return ppe_clipped(state->job->call.arena, ppe_job_text(state->job, span));
}

static void place(struct state *state, struct placement placement)
{
	for (size_t i = 0; i < state->placed_count; i++) {
		const struct placement *other = &state->placed[i];
		struct ppe_span span = ppe_pair_span(placement.term->pair);

		if (other->layer != placement.layer || other->word != placement.word ||
		    !((other->bits ^ placement.bits) & other->mask & placement.mask))
			continue;
		if (miss(state, PPE_MISS_VALUE))
			ppe_report(state->job->report, PPE_CODE_TERM_CONFLICT, span,
				   "'%s' and '%s' set the same bits of %s to different values",
				   shown(state, ppe_pair_span(other->term->pair)),
				   shown(state, span), ppe_config_word_name(placement.word));
		return;
	}
	state->placed[state->placed_count++] = placement;
}

static void refuse_unusable(struct state *state, struct ppe_span span, const char *what,
			    const char *problem)
{
	if (miss(state, PPE_MISS_VALUE))
		ppe_report(state->job->report, PPE_CODE_BAD_MACHINE_FILE, span,
			   "'%s' cannot be used: %s", what, problem);
}

static void refuse_width(struct state *state, struct ppe_span span, const struct ppe_field *field,
			 uint64_t value, const char *supplier)
{
	int width = __builtin_popcountll(field->mask);
	uint64_t maximum = ppe_extract(UINT64_MAX, field->mask);

	if (miss(state, PPE_MISS_VALUE))
		ppe_report(state->job->report, PPE_CODE_VALUE_TOO_WIDE, span,
			   "%#" PRIx64 ", %s, is too wide for '%s' on %s: it has %d bit%s, so the "
			   "maximum is %#" PRIx64 " (%" PRIu64 ")",
			   value, supplier, field->name,
			   ppe_family_name(&state->job->call, state->pmu), width,
			   width == 1 ? "" : "s", maximum, maximum);
}

static void place_field(struct state *state, const struct ppe_config_term *term,
			const struct ppe_field *field, uint64_t value)
{
	enum layer layer = ppe_equal(field->name, "event") ? EVENT_FIELD : OTHER_FIELD;
	uint64_t bits;

	if (field->problem)
		refuse_unusable(state, term->name.span, field->name, field->problem);
	else if (!ppe_deposit(value, field->mask, &bits))
		refuse_width(state, term->pair->value.span, field, value, "as written");
	else
		place(state, (struct placement){ term, layer, field->word, field->mask, bits });
}

static void name_event(struct state *state, const struct ppe_definition *definition,
		       struct ppe_span span)
{
	struct ppe_event *event = &state->encoder->event;

	if (event->definition == &ppe_by_terms) {
		event->definition = definition;
		state->name_span = span;
	} else if (miss(state, PPE_MISS_VALUE)) {
		struct ppe_finding *finding =
			ppe_report(state->job->report, PPE_CODE_TWO_EVENTS, span,
				   "'%s' and '%s' are two events in one pair of slashes",
				   shown(state, state->name_span), shown(state, span));

		ppe_report_help(state->job->report, finding,
				"give each its own slashes, and group them with braces");
	}
}

static void take_word(struct state *state, const struct ppe_config_term *term)
{
	const struct ppe_call *call = &state->job->call;
	const struct ppe_field *field = ppe_pmu_format(call, state->pmu, term->name.text);
	bool is_flag = field && !(field->mask & (field->mask - 1));
	const struct ppe_definition *definition =
		is_flag ? NULL : ppe_find_on_pmu(call, state->pmu, term->name.text);
	uint64_t raw;

	if (is_flag) {
		place_field(state, term, field, 1);
	} else if (definition) {
		name_event(state, definition, term->name.span);
	} else if (field) {
		if (miss(state, PPE_MISS_VALUE))
			ppe_report(state->job->report, PPE_CODE_MISSING_VALUE, term->name.span,
				   "'%s' needs a value: it has %d bits", field->name,
				   __builtin_popcountll(field->mask));
	} else if (!ppe_parse_raw_code(term->name.text, &raw)) {
		place(state, (struct placement){ term, WHOLE_WORD, 0, UINT64_MAX, raw });
	} else if (state->encoder->event.definition != &ppe_by_terms) {
		state->encoder->lacked_term = term->name.text;
		if (miss(state, PPE_MISS_TERM))
			ppe_explain_missing_term(state->job, state->encoder->event.written,
						 state->pmu, term);
	} else if (miss(state, PPE_MISS_EVENT)) {
		ppe_explain_missing_event(state->job, state->encoder->event.written, state->pmu,
					  term->name, ppe_pair_span(term->pair));
	}
}

static void take_assignment(struct state *state, const struct ppe_config_term *term)
{
	const struct ppe_written_event *written = state->encoder->event.written;
	const struct ppe_call *call = &state->job->call;
	const struct ppe_field *field = ppe_pmu_format(call, state->pmu, term->name.text);
	bool may_name_event =
		term->kind == PPE_CONFIG_TEXT && ppe_equal_nocase(term->name.text, "event");
	struct ppe_word value = term->pair->value;
	const struct ppe_definition *definition =
		may_name_event ? ppe_find_on_pmu(call, state->pmu, value.text) : NULL;
	uint64_t number;

	if (definition) {
		name_event(state, definition, value.span);
	} else if (may_name_event && !ppe_is_digit(*value.text) &&
		   ppe_parse_hex(value.text, &number) == PPE_NOT_A_NUMBER) {
		if (miss(state, PPE_MISS_EVENT))
			ppe_explain_missing_event(state->job, written, state->pmu, value,
						  ppe_pair_span(term->pair));
	} else if (!field) {
		state->encoder->lacked_term = term->name.text;
		if (miss(state, PPE_MISS_TERM))
			ppe_explain_missing_term(state->job, written, state->pmu, term);
	} else if (term->kind == PPE_CONFIG_NUMBER) {
		place_field(state, term, field, term->value);
	} else if (miss(state, PPE_MISS_VALUE)) {
		ppe_read_number(state->job, field->name, value, &number);
	}
}

static void take_term(struct state *state, const struct ppe_config_term *term)
{
	state->has_hw_term |= term->kind == PPE_CONFIG_GENERIC && !term->pair->value.text;
	if (term->kind == PPE_CONFIG_WHOLE)
		place(state, (struct placement){ term, WHOLE_WORD, ppe_config_word(term->name.text),
						 UINT64_MAX, term->value });
	else if (term->kind == PPE_CONFIG_GENERIC)
		name_event(state, term->generic, term->name.span);
	else if (state->pmu == state->pmu->machine->catch_all)
		return;
	else if (term->kind == PPE_CONFIG_BARE)
		take_word(state, term);
	else
		take_assignment(state, term);
}

/* Where a named event's setting goes. NULL if the PMU has no such field. */
static const struct ppe_field *field_for(const struct ppe_call *call, struct ppe_pmu *pmu,
					 const char *name)
{
	static const struct ppe_field words[PPE_CONFIG_WORDS] = {
		{ .name = "config", .mask = UINT64_MAX, .word = 0 },
		{ .name = "config1", .mask = UINT64_MAX, .word = 1 },
		{ .name = "config2", .mask = UINT64_MAX, .word = 2 },
		{ .name = "config3", .mask = UINT64_MAX, .word = 3 },
		{ .name = "config4", .mask = UINT64_MAX, .word = 4 },
	};
	int word = ppe_config_word(name);

	return word < 0 ? ppe_pmu_format(call, pmu, name) : &words[word];
}

static bool was_written(const struct state *state, const char *name)
{
	const struct ppe_terms *terms = state->encoder->event.written->terms;

	for (size_t i = 0; i < terms->config.count; i++)
		if (ppe_equal(terms->config.items[i].name.text, name))
			return true;
	return false;
}

static void refuse_parameters(struct state *state, const struct ppe_definition *definition)
{
	struct ppe_buffer missing = { .arena = state->job->call.arena };
	struct ppe_finding *finding;

	for (size_t i = 0; i < definition->settings.count; i++) {
		const struct ppe_setting *setting = &definition->settings.items[i];

		if (setting->is_parameter && !was_written(state, setting->name))
			ppe_append_item(&missing, " and ",
					ppe_sprintf(missing.arena, "'%s'", setting->name));
	}
	finding = ppe_report(state->job->report, PPE_CODE_MISSING_PARAMETER, state->name_span,
			     "'%s' needs a value for %s", definition->name,
			     ppe_buffer_text(&missing));
	ppe_report_help(
		state->job->report, finding,
		"its sysfs file leaves that open with '?'; add NAME=VALUE between the slashes");
}

static const char *supplier_of(const struct ppe_definition *definition)
{
	return definition->source == PPE_SOURCE_SYSFS ? "sysfs" : "the vendor table";
}

static void lay_setting(struct state *state, const struct ppe_definition *definition,
			const struct ppe_setting *setting)
{
	const struct ppe_call *call = &state->job->call;
	const struct ppe_field *field = field_for(call, state->pmu, setting->name);
	uint64_t bits;

	if (setting->is_parameter) {
		if (!was_written(state, setting->name) && miss(state, PPE_MISS_VALUE))
			refuse_parameters(state, definition);
	} else if (!field) {
		if (ppe_equal(setting->name, "period"))
			return;
		state->encoder->lacked_term = setting->name;
		if (miss(state, PPE_MISS_TERM))
			ppe_report(state->job->report, PPE_CODE_EVENT_NEEDS_FIELD, state->name_span,
				   "%s encodes '%s' with '%s', but %s", supplier_of(definition),
				   definition->name, setting->name,
				   ppe_missing_format(state->job, state->pmu, setting->name));
	} else if (field->problem) {
		refuse_unusable(state, state->name_span, definition->name, field->problem);
	} else if (!ppe_deposit(setting->value, field->mask, &bits)) {
		refuse_width(state, state->name_span, field, setting->value,
			     ppe_sprintf(call->arena, "which %s gives for '%s'",
					 supplier_of(definition), definition->name));
	} else {
		state->encoder->event.config[field->word] |= bits;
		state->encoder->written_bits[field->word] |= field->mask;
	}
}

/* As in perf, a plain config1 to config4 may go beside a generic event; but not beside hw:. */
static const struct placement *clash_with_generic(const struct state *state)
{
	for (size_t i = 0; i < state->placed_count; i++) {
		const struct placement *placement = &state->placed[i];

		if (placement->term->kind != PPE_CONFIG_WHOLE || !placement->word ||
		    state->has_hw_term)
			return placement;
	}
	return NULL;
}

static void lay_generic(struct state *state)
{
	const struct placement *clash = clash_with_generic(state);
	struct ppe_event *event = &state->encoder->event;
	const struct ppe_call *call = &state->job->call;

	if (state->pmu->kind != PPE_PMU_CORE && state->pmu != state->pmu->machine->catch_all) {
		if (miss(state, PPE_MISS_EVENT))
			ppe_explain_not_core(state->job, event, state->name_span);
		return;
	}
	if (clash) {
		if (miss(state, PPE_MISS_VALUE))
			ppe_explain_generic_with_config(state->job, event, state->name_span,
							ppe_pair_span(clash->term->pair));
		return;
	}
	event->type = event->definition->type;
	if (ppe_core_pmus(call)->count < 2)
		return;
	if (ppe_has_extended_type(call))
		event->config[0] |= (uint64_t)state->pmu->type << PPE_EXTENDED_TYPE_SHIFT;
	else
		event->flags |= PPE_EVENT_BIND_TO_CPUS;
}

static void lay_bits(struct state *state)
{
	struct ppe_event *event = &state->encoder->event;
	const struct ppe_definition *definition = event->definition;

	event->config[0] |= definition->config | state->pmu->default_config;
	event->flags |= definition->flags;
	if (definition->problem)
		refuse_unusable(state, state->name_span, definition->name, definition->problem);
	else if (definition->source == PPE_SOURCE_GENERIC)
		lay_generic(state);
	for (size_t i = 0; !definition->problem && i < definition->settings.count; i++)
		lay_setting(state, definition, &definition->settings.items[i]);
	for (enum layer layer = 0; state->placed_count && layer < LAYER_COUNT; layer++) {
		for (size_t i = 0; i < state->placed_count; i++) {
			const struct placement *placement = &state->placed[i];
			uint64_t *word = &event->config[placement->word];

			if (placement->layer != layer)
				continue;
			*word = (*word & ~placement->mask) | placement->bits;
			state->encoder->written_bits[placement->word] |= placement->mask;
		}
	}
}

static void choose_cpus(struct state *state)
{
	struct ppe_event *event = &state->encoder->event;
	const struct ppe_terms *terms = event->written->terms;

	event->cpus = state->pmu->cpus;
	if (!terms->cpus)
		return;
	event->cpus = ppe_cpuset_intersect(state->job->call.arena, event->cpus, terms->cpus);
	event->flags |= PPE_EVENT_OWN_CPUS;
	if (ppe_cpuset_is_empty(event->cpus) && miss(state, PPE_MISS_CPUS))
		ppe_report(state->job->report, PPE_CODE_NO_CPUS, terms->cpus_span,
			   "cpu=%s leaves no CPU to count on: %s has %s",
			   ppe_clipped(state->job->call.arena, terms->cpus->text), state->pmu->name,
			   state->pmu->cpus->count ? state->pmu->cpus->text : "none");
}

bool ppe_encode(struct ppe_encoder *encoder)
{
	const struct ppe_written_event *written = encoder->event.written;
	size_t count = written->terms->config.count;
	struct placement few[16];
	struct state state = { .encoder = encoder,
			       .job = encoder->job,
			       .pmu = encoder->event.pmu,
			       .name_span = written->node->head.span,
			       .placed = few };

	if (count > PPE_COUNT(few))
		state.placed = PPE_NEW_ARRAY(state.job->call.arena, struct placement, count);
	ppe_pmu_load(&state.job->call, state.pmu);
	encoder->event.type = state.pmu->type;
	encoder->event.modifiers = written->modifiers;
	for (size_t i = 0; i < count; i++)
		take_term(&state, &written->terms->config.items[i]);
	if (state.pmu->problem && !encoder->miss)
		refuse_unusable(&state, written->node->head.span, state.pmu->name,
				state.pmu->problem);
	else
		lay_bits(&state);
	choose_cpus(&state);
	return !encoder->miss;
}

bool ppe_encode_definition(const struct ppe_call *call, struct ppe_pmu *pmu,
			   const struct ppe_definition *definition,
			   uint64_t config[PPE_CONFIG_WORDS])
{
	static const struct ppe_event_node no_node;
	const struct ppe_written_event written = { .node = &no_node, .terms = &ppe_no_terms };
	struct ppe_job job = { .call = *call };
	struct ppe_encoder encoder = {
		.job = &job, .event = { .pmu = pmu, .written = &written, .definition = definition }
	};
	bool ok = ppe_encode(&encoder);

	memcpy(config, encoder.event.config, sizeof(encoder.event.config));
	return ok;
}
