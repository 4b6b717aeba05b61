/* One PMU: its name, its family of instances, and its files. */
#include "pmu/pmu.h"

#include "base/text.h"

#include <errno.h>

const char *ppe_without_uncore(const char *name)
{
	const char *rest = ppe_after(name, "uncore_");

	return rest ? rest : name;
}

/* Two hex digits are too few: s390's cpum_cf is no instance of "cpum". */
static bool is_instance_number(const char *text)
{
	size_t length = strlen(text);

	return length && (strspn(text, "0123456789") == length ||
			  (length >= 3 && strspn(text, "0123456789abcdefABCDEF") == length));
}

size_t ppe_family_length(const char *name)
{
	const char *underscore = strrchr(name, '_');

	if (underscore && underscore != name && is_instance_number(underscore + 1))
		return underscore - name;
	return strlen(name);
}

bool ppe_is_instance_of(const char *name, const char *family)
{
	const char *stem = ppe_without_uncore(name);
	const char *suffix = ppe_after(stem, ppe_without_uncore(family)), *rest;

	if (!suffix || suffix == stem)
		return false;
	if (*suffix == '_')
		return is_instance_number(suffix + 1);
	/*
	 * imx8_ddr0 is an instance of imx8_ddr, and hisi_ptt0_2 of hisi_ptt; cha_10 is none of
	 * cha_1.
	 */
	rest = suffix + strspn(suffix, "0123456789");
	return !*suffix || (!ppe_is_digit(suffix[-1]) &&
			    (!*rest || (*rest == '_' && is_instance_number(rest + 1))));
}

struct ppe_pmu *ppe_pmu_new(const struct ppe_call *call, const char *name,
			    enum ppe_pmu_origin origin)
{
	struct ppe_pmu *pmu = PPE_NEW(call->arena, struct ppe_pmu);

	pmu->name = name;
	pmu->machine = call->machine;
	pmu->family_length = ppe_family_length(name);
	pmu->origin = origin;
	return pmu;
}

static int compare_to_pmu(const void *name, const void *pmu)
{
	return ppe_compare_natural(name, (*(struct ppe_pmu *const *)pmu)->name);
}

struct ppe_pmu *ppe_machine_add_pmu(const struct ppe_call *call, const char *name,
				    enum ppe_pmu_origin origin)
{
	struct ppe_pmus *pmus = &call->machine->pmus;
	struct ppe_pmu *pmu = ppe_pmu_new(call, name, origin);
	size_t at = PPE_LOWER_BOUND(name, pmus, compare_to_pmu);

	PPE_PUSH(call->arena, pmus, pmu);
	memmove(&pmus->items[at + 1], &pmus->items[at], (pmus->count - 1 - at) * sizeof(pmu));
	pmus->items[at] = pmu;
	return pmu;
}

struct ppe_pmu *ppe_pmu_named(const struct ppe_machine *machine, const char *name)
{
	struct ppe_pmu **found = PPE_SEARCH(name, &machine->pmus, compare_to_pmu);

	return found ? *found : NULL;
}

struct ppe_file ppe_pmu_read(const struct ppe_call *call, const struct ppe_pmu *pmu,
			     const char *folder, const char *file)
{
	if (pmu->origin != PPE_FROM_SYSFS)
		return (struct ppe_file){ .error = ENOENT };
	return ppe_read(call->arena, &call->machine->reader, PPE_AREA_PMUS,
			ppe_pmu_path(call->arena, pmu->name, folder, file));
}

static const void *read_alias(const struct ppe_call *call, void *pmu)
{
	const char *text = ppe_pmu_read(call, pmu, NULL, "alias").text;

	return text ? text : "";
}

const char *ppe_pmu_alias(const struct ppe_call *call, struct ppe_pmu *pmu)
{
	const char *alias = ppe_cached(call, &pmu->cache, read_alias, pmu);

	return *alias ? alias : NULL;
}

static const void *read_identifier(const struct ppe_call *call, void *pmu)
{
	const char *text = ppe_pmu_read(call, pmu, NULL, "identifier").text;

	return text ? text : "";
}

const char *ppe_pmu_identifier(const struct ppe_call *call, struct ppe_pmu *pmu)
{
	const char *identifier = ppe_cached(call, &pmu->cache, read_identifier, pmu);

	return *identifier ? identifier : NULL;
}

uint64_t ppe_pmu_capability(const struct ppe_call *call, const struct ppe_pmu *pmu,
			    const char *name, bool hex, uint64_t if_absent)
{
	const char *text = ppe_pmu_read(call, pmu, "caps", name).text;
	uint64_t value;

	return !text || (hex ? ppe_parse_hex : ppe_parse_number)(text, &value) ? if_absent : value;
}
