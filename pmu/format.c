#include "pmu/format.h"

#include "base/text.h"
#include "sysfs/contents.h"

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
