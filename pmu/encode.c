#include "pmu/encode.h"

#include "base/bits.h"
#include "base/text.h"
#include "pmu/format.h"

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

enum ppe_setting_status ppe_encode_setting(const struct ppe_call *call, struct ppe_pmu *pmu,
					   const struct ppe_setting *setting,
					   struct ppe_config *config,
					   const struct ppe_field **found)
{
	const struct ppe_field *field = *found = field_for(call, pmu, setting->name);
	uint64_t bits;

	if (setting->is_parameter)
		return PPE_SETTING_IS_PARAMETER;
	/* A period is for sampling, and no part of the config. */
	if (!field)
		return ppe_equal(setting->name, "period") ? PPE_SETTING_ENCODED :
							    PPE_SETTING_HAS_NO_FIELD;
	if (field->problem)
		return PPE_SETTING_FIELD_UNUSABLE;
	if (!ppe_deposit(setting->value, field->mask, &bits))
		return PPE_SETTING_TOO_WIDE;
	config->words[field->word] |= bits;
	config->written_bits[field->word] |= field->mask;
	return PPE_SETTING_ENCODED;
}

static bool encode_settings(const struct ppe_call *call, struct ppe_pmu *pmu,
			    const struct ppe_definition *definition, struct ppe_config *config)
{
	const struct ppe_field *field;

	*config = (struct ppe_config){ .words = { definition->config } };
	for (size_t i = 0; i < definition->settings.count; i++)
		if (ppe_encode_setting(call, pmu, &definition->settings.items[i], config, &field))
			return false;
	return !definition->problem;
}

const struct ppe_encoded *ppe_encode_definition(const struct ppe_call *call, struct ppe_pmu *pmu,
						const struct ppe_definition *definition)
{
	struct ppe_encoded *encoded = PPE_NEW(call->arena, struct ppe_encoded);

	encoded->pmu = pmu;
	return encode_settings(call, pmu, definition, &encoded->config) ? encoded : NULL;
}

bool ppe_config_of(const struct ppe_call *call, struct ppe_pmu *pmu,
		   const struct ppe_definition *definition, uint64_t *config)
{
	struct ppe_config encoded;

	if (!encode_settings(call, pmu, definition, &encoded))
		return false;
	*config = encoded.words[0];
	return true;
}
