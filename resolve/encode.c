/*
 * Encodes an event for one PMU. What stands in the way is returned as lookup errors, and not
 * worded.
 */
#include "resolve/resolve.h"

const struct ppe_definition ppe_by_terms = { .source = PPE_SOURCE_TERMS };

/* The layers of terms that go over the named event. Each replaces the bits of those before it. */
enum layer { WHOLE_WORD, EVENT_FIELD, OTHER_FIELD, LAYER_COUNT };

struct placement {
	const struct ppe_config_term *term;
	enum layer layer;
	unsigned int word;
	uint64_t mask, bits;
};

struct encoder {
	const struct ppe_call *call;
	struct ppe_pmu *pmu;
	const struct ppe_terms *terms;
	struct ppe_encoding *out;
	struct ppe_lookup_errors *lookup_errors;
	bool failed;
	bool has_hw_term;
	struct placement *placed;
	size_t placed_count;
};

static void add_lookup_error(struct encoder *encoder, struct ppe_lookup_error lookup_error)
{
	encoder->failed = true;
	if (encoder->lookup_errors)
		PPE_PUSH(encoder->call->arena, encoder->lookup_errors, lookup_error);
}

static void fail_term(struct encoder *encoder, enum ppe_lookup_error_kind kind,
		      const struct ppe_config_term *term, const struct ppe_field *field)
{
	add_lookup_error(encoder,
			 (struct ppe_lookup_error){ .kind = kind, .term = term, .field = field });
}

static void place(struct encoder *encoder, struct placement placement)
{
	for (size_t i = 0; i < encoder->placed_count; i++) {
		const struct placement *other = &encoder->placed[i];

		if (other->layer == placement.layer && other->word == placement.word &&
		    (other->bits ^ placement.bits) & other->mask & placement.mask) {
			add_lookup_error(encoder, (struct ppe_lookup_error){
							  .kind = PPE_LOOKUP_TERM_CONFLICT,
							  .term = placement.term,
							  .other_term = other->term,
							  .word = placement.word });
			return;
		}
	}
	encoder->placed[encoder->placed_count++] = placement;
}

static void place_field(struct encoder *encoder, const struct ppe_config_term *term,
			const struct ppe_field *field, uint64_t value)
{
	enum layer layer = ppe_equal(field->name, "event") ? EVENT_FIELD : OTHER_FIELD;
	uint64_t bits;

	if (field->problem)
		fail_term(encoder, PPE_LOOKUP_UNUSABLE_FIELD, term, field);
	else if (!ppe_deposit(value, field->mask, &bits))
		fail_term(encoder, PPE_LOOKUP_TOO_WIDE, term, field);
	else
		place(encoder, (struct placement){ term, layer, field->word, field->mask, bits });
}

static void name_event(struct encoder *encoder, const struct ppe_config_term *term,
		       const struct ppe_definition *definition)
{
	if (encoder->out->definition != &ppe_by_terms) {
		fail_term(encoder, PPE_LOOKUP_TWO_EVENTS, term, NULL);
		return;
	}
	encoder->out->definition = definition;
	encoder->out->naming_term = term;
}

static void take_raw_code(struct encoder *encoder, const struct ppe_config_term *term,
			  uint64_t code)
{
	encoder->out->raw_term = term;
	place(encoder, (struct placement){ term, WHOLE_WORD, 0, UINT64_MAX, code });
}

static void take_word(struct encoder *encoder, const struct ppe_config_term *term)
{
	const struct ppe_field *field =
		ppe_pmu_format(encoder->call, encoder->pmu, term->name.text);
	bool is_flag = field && !(field->mask & (field->mask - 1));
	const struct ppe_definition *definition =
		is_flag ? NULL : ppe_find_on_pmu(encoder->call, encoder->pmu, term->name.text);
	uint64_t raw;

	if (is_flag)
		place_field(encoder, term, field, 1);
	else if (definition)
		name_event(encoder, term, definition);
	else if (field)
		fail_term(encoder, PPE_LOOKUP_NO_VALUE, term, field);
	else if (!ppe_parse_raw_code(term->name.text, &raw))
		take_raw_code(encoder, term, raw);
	else if (encoder->out->definition != &ppe_by_terms)
		fail_term(encoder, PPE_LOOKUP_UNKNOWN_TERM, term, NULL);
	else
		fail_term(encoder, PPE_LOOKUP_UNKNOWN_EVENT, term, NULL);
}

static void take_assignment(struct encoder *encoder, const struct ppe_config_term *term)
{
	const struct ppe_field *field =
		ppe_pmu_format(encoder->call, encoder->pmu, term->name.text);
	bool may_name_event =
		term->kind == PPE_CONFIG_TEXT && ppe_equal_nocase(term->name.text, "event");
	const char *value = term->pair->value.text;
	const struct ppe_definition *definition =
		may_name_event ? ppe_find_on_pmu(encoder->call, encoder->pmu, value) : NULL;
	uint64_t number;

	if (definition)
		name_event(encoder, term, definition);
	else if (may_name_event && !ppe_is_digit(*value) &&
		 ppe_parse_hex(value, &number) == PPE_NOT_A_NUMBER)
		fail_term(encoder, PPE_LOOKUP_UNKNOWN_EVENT, term, NULL);
	else if (!field)
		fail_term(encoder, PPE_LOOKUP_UNKNOWN_TERM, term, NULL);
	else if (term->kind == PPE_CONFIG_NUMBER)
		place_field(encoder, term, field, term->value);
	else
		fail_term(encoder, PPE_LOOKUP_NOT_A_NUMBER, term, field);
}

static void take_term(struct encoder *encoder, const struct ppe_config_term *term)
{
	encoder->has_hw_term |= term->kind == PPE_CONFIG_GENERIC && !term->pair->value.text;
	if (term->kind == PPE_CONFIG_WHOLE)
		place(encoder,
		      (struct placement){ term, WHOLE_WORD, ppe_config_word(term->name.text),
					  UINT64_MAX, term->value });
	else if (term->kind == PPE_CONFIG_GENERIC)
		name_event(encoder, term, term->generic);
	else if (term->kind == PPE_CONFIG_BARE)
		take_word(encoder, term);
	else
		take_assignment(encoder, term);
}

static void encode_setting(struct encoder *encoder, const struct ppe_setting *setting)
{
	static const enum ppe_lookup_error_kind kinds[] = {
		[PPE_SETTING_IS_PARAMETER] = PPE_LOOKUP_PARAMETER,
		[PPE_SETTING_HAS_NO_FIELD] = PPE_LOOKUP_EVENT_NEEDS_FIELD,
		[PPE_SETTING_FIELD_UNUSABLE] = PPE_LOOKUP_UNUSABLE_FIELD,
		[PPE_SETTING_TOO_WIDE] = PPE_LOOKUP_TOO_WIDE,
	};
	const struct ppe_field *field;
	enum ppe_setting_status status = ppe_encode_setting(encoder->call, encoder->pmu, setting,
							    &encoder->out->config, &field);

	if (status == PPE_SETTING_ENCODED || (status == PPE_SETTING_IS_PARAMETER &&
					      ppe_has_config_term(encoder->terms, setting->name)))
		return;
	add_lookup_error(encoder, (struct ppe_lookup_error){ .kind = kinds[status],
							     .setting = setting,
							     .field = field });
}

/* As in perf, a plain config1 to config4 may go beside a generic event; but not beside hw:. */
static const struct placement *clash_with_generic(const struct encoder *encoder)
{
	for (size_t i = 0; i < encoder->placed_count; i++) {
		const struct placement *placement = &encoder->placed[i];

		if (placement->term->kind != PPE_CONFIG_WHOLE || !placement->word ||
		    encoder->has_hw_term)
			return placement;
	}
	return NULL;
}

static void encode_generic(struct encoder *encoder)
{
	const struct placement *clash = clash_with_generic(encoder);
	struct ppe_encoding *out = encoder->out;

	if (encoder->pmu->kind != PPE_PMU_CORE) {
		fail_term(encoder, PPE_LOOKUP_NOT_A_CORE_PMU, NULL, NULL);
		return;
	}
	if (clash) {
		fail_term(encoder, PPE_LOOKUP_GENERIC_WITH_CONFIG, clash->term, NULL);
		return;
	}
	out->type = out->definition->type;
	if (ppe_core_pmus(encoder->call)->count < 2)
		return;
	if (ppe_lacks_extended_type(encoder->call, encoder->pmu))
		out->flags |= PPE_EVENT_BIND_TO_CPUS;
	else
		out->config.words[0] |= (uint64_t)encoder->pmu->type << PPE_EXTENDED_TYPE_SHIFT;
}

static void encode_definition(struct encoder *encoder)
{
	struct ppe_encoding *out = encoder->out;
	const struct ppe_definition *definition = out->definition;
	bool is_encoded = definition->encoded && definition->encoded->pmu == encoder->pmu;

	if (is_encoded)
		out->config = definition->encoded->config;
	else
		out->config.words[0] = definition->config;
	/* TYPE:CONFIG is the whole word. */
	if (out->driver->default_config && definition->source != PPE_SOURCE_NUMERIC)
		out->config.words[0] |= out->driver->default_config(encoder->call, encoder->pmu);
	out->flags = definition->flags;
	if (definition->problem)
		fail_term(encoder, PPE_LOOKUP_UNUSABLE_EVENT, NULL, NULL);
	else if (definition->source == PPE_SOURCE_GENERIC)
		encode_generic(encoder);
	for (size_t i = 0; !is_encoded && !definition->problem && i < definition->settings.count;
	     i++)
		encode_setting(encoder, &definition->settings.items[i]);
}

static void encode_terms(struct encoder *encoder)
{
	struct ppe_config *config = &encoder->out->config;

	for (enum layer layer = 0; encoder->placed_count && layer < LAYER_COUNT; layer++) {
		for (size_t i = 0; i < encoder->placed_count; i++) {
			const struct placement *placement = &encoder->placed[i];
			uint64_t *word = &config->words[placement->word];

			if (placement->layer != layer)
				continue;
			*word = (*word & ~placement->mask) | placement->bits;
			config->written_bits[placement->word] |= placement->mask;
		}
	}
}

static void choose_cpus(struct encoder *encoder)
{
	struct ppe_encoding *out = encoder->out;

	out->cpus = encoder->pmu->cpus;
	if (!encoder->terms->cpus)
		return;
	out->cpus = ppe_cpuset_intersect(encoder->call->arena, out->cpus, encoder->terms->cpus);
	out->flags |= PPE_EVENT_OWN_CPUS;
	if (ppe_cpuset_is_empty(out->cpus))
		fail_term(encoder, PPE_LOOKUP_NO_CPUS, NULL, NULL);
}

bool ppe_encode(const struct ppe_call *call, struct ppe_match match, const struct ppe_terms *terms,
		struct ppe_encoding *encoding, struct ppe_lookup_errors *lookup_errors)
{
	const struct ppe_driver *driver = ppe_driver_of(call, match.pmu);
	struct placement few[16];
	struct encoder encoder = { .call = call,
				   .pmu = match.pmu,
				   .terms = terms,
				   .out = encoding,
				   .lookup_errors = lookup_errors,
				   .placed = few };

	*encoding = (struct ppe_encoding){ .pmu = match.pmu,
					   .driver = driver,
					   .definition = match.definition,
					   .type = match.pmu->type };
	if (lookup_errors)
		lookup_errors->count = 0;
	if (terms->config.count > PPE_COUNT(few))
		encoder.placed = PPE_NEW_ARRAY(call->arena, struct placement, terms->config.count);
	for (size_t i = 0; i < terms->config.count; i++)
		take_term(&encoder, &terms->config.items[i]);
	if (match.pmu->problem && !encoder.failed) {
		fail_term(&encoder, PPE_LOOKUP_UNUSABLE_PMU, NULL, NULL);
	} else {
		encode_definition(&encoder);
		encode_terms(&encoder);
	}
	choose_cpus(&encoder);
	return !encoder.failed;
}
