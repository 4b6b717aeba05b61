/* A PMU's format fields, and the config bits that an event's settings give. */
#include "base/text.h"
#include "pmu/events.h"

static void list_formats(const struct ppe_call *call, void *object)
{
	struct ppe_pmu *pmu = object;
	struct ppe_folder folder;

	if (pmu->origin != PPE_FROM_SYSFS)
		return;
	folder = ppe_read_folder(call->arena, &call->machine->reader, PPE_AREA_PMUS,
				 ppe_path(call->arena, pmu->name, "format", NULL));
	pmu->formats = PPE_NEW_ARRAY(call->arena, struct ppe_format, folder.count);
	pmu->format_count = folder.count;
	pmu->formats_error = folder.error;
	for (size_t i = 0; i < folder.count; i++) {
		pmu->formats[i].field.name = folder.items[i].name;
		pmu->formats[i].pmu = pmu;
	}
}

static void load_format(const struct ppe_call *call, void *object)
{
	struct ppe_format *format = object;
	struct ppe_field *field = &format->field;
	struct ppe_file file = ppe_pmu_read(call, format->pmu, "format", field->name);
	const char *why = file.error ? NULL : ppe_parse_format(call->arena, file.text, field);
	const char *path;

	field->bits = file.error ? "" : file.text;
	if (!file.error && !why)
		return;
	path = ppe_path(call->arena, format->pmu->name, "format", field->name);
	field->problem = why ? ppe_sprintf(call->arena, "%s %s",
					   ppe_full_path(call->arena, PPE_AREA_PMUS, path), why) :
			       ppe_file_problem(call->arena, PPE_AREA_PMUS, path, file.error);
}

size_t ppe_pmu_format_count(const struct ppe_call *call, struct ppe_pmu *pmu)
{
	ppe_load(call, &pmu->formats_listed, list_formats, pmu);
	return pmu->format_count;
}

const struct ppe_field *ppe_pmu_format_at(const struct ppe_call *call, struct ppe_pmu *pmu,
					  size_t index)
{
	struct ppe_format *format = &pmu->formats[index];

	ppe_load(call, &format->loaded, load_format, format);
	return &format->field;
}

static const struct ppe_format *format_named(const struct ppe_call *call, struct ppe_pmu *pmu,
					     const char *name)
{
	size_t count = ppe_pmu_format_count(call, pmu);

	for (size_t i = 0; i < count; i++)
		if (ppe_equal(pmu->formats[i].field.name, name))
			return &pmu->formats[i];
	return NULL;
}

bool ppe_pmu_has_format(const struct ppe_call *call, struct ppe_pmu *pmu, const char *name)
{
	return format_named(call, pmu, name);
}

const struct ppe_field *ppe_pmu_format(const struct ppe_call *call, struct ppe_pmu *pmu,
				       const char *name)
{
	const struct ppe_format *format = format_named(call, pmu, name);

	return format ? ppe_pmu_format_at(call, pmu, format - pmu->formats) : NULL;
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
