/* Which PMUs a written name stands for. */
#include "base/text.h"
#include "pmu/machine.h"

static const char *without_uncore(const char *name)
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

const char *ppe_family_name(const struct ppe_call *call, const struct ppe_pmu *pmu)
{
	const struct ppe_pmus *pmus = &call->machine->pmus;
	bool has_next =
		pmu->index + 1 < pmus->count && !pmus->items[pmu->index + 1]->first_of_family;
	const char *family;

	if (pmu->is_placeholder || (pmu->first_of_family && !has_next) ||
	    ppe_pmu_is_core(call, pmu))
		return pmu->name;
	family = ppe_strndup(call->arena, pmu->name, pmu->family_length);
	return ppe_pmu_named(call->machine, family) ? pmu->name : family;
}

bool ppe_is_instance_of(const char *name, const char *family)
{
	const char *stem = without_uncore(name);
	const char *suffix = ppe_after(stem, without_uncore(family));

	if (!suffix || suffix == stem)
		return false;
	if (*suffix == '_')
		return is_instance_number(suffix + 1);
	/* imx8_ddr0 is an instance of imx8_ddr, but cha_10 is none of cha_1. */
	return !*suffix || (!ppe_is_digit(suffix[-1]) && !suffix[strspn(suffix, "0123456789")]);
}

static bool same_name(const char *name, const char *written)
{
	return ppe_equal(without_uncore(name), without_uncore(written));
}

static bool matches_glob(const char *name, const char *pattern)
{
	/* "uncore_*" asks for uncore PMUs, and must not turn into "*". */
	return ppe_glob_match(pattern, name) || ppe_glob_match(pattern, without_uncore(name)) ||
	       (!strchr("*?[", *without_uncore(pattern)) &&
		ppe_glob_match(without_uncore(pattern), name));
}

bool ppe_pmu_matches(const struct ppe_call *call, struct ppe_pmu *pmu, const char *pattern)
{
	bool (*matches)(const char *, const char *) =
		ppe_is_glob(pattern) ? matches_glob : ppe_is_instance_of;
	const char *alias;

	if (ppe_equal(pattern, "default_core"))
		return ppe_pmu_is_core(call, pmu);
	if (matches(pmu->name, pattern))
		return true;
	alias = ppe_pmu_alias(call, pmu);
	return alias && matches(alias, pattern);
}

static struct ppe_pmu *match_one(const struct ppe_call *call, const char *name)
{
	const struct ppe_pmus *pmus = &call->machine->pmus;
	struct ppe_pmu *pmu = ppe_pmu_named(call->machine, name);
	bool wants_core = !pmu && (ppe_equal(name, "cpu") || ppe_equal(name, "default_core"));

	if (wants_core && !ppe_core_pmus(call)->count)
		return call->machine->missing_core;
	if (wants_core && *name == 'd')
		return ppe_core_pmus(call)->items[0];
	for (size_t i = 0; !pmu && i < pmus->count; i++)
		if (same_name(pmus->items[i]->name, name))
			pmu = pmus->items[i];
	for (size_t i = 0; !pmu && i < pmus->count; i++) {
		const char *alias = ppe_pmu_alias(call, pmus->items[i]);

		if (alias && same_name(alias, name))
			pmu = pmus->items[i];
	}
	return pmu;
}

bool ppe_match_pmus(const struct ppe_call *call, const char *name, struct ppe_pmus *found)
{
	const struct ppe_pmus *pmus = &call->machine->pmus;
	struct ppe_pmu *pmu = match_one(call, name);

	if (pmu) {
		PPE_PUSH(call->arena, found, pmu);
		return false;
	}
	for (size_t i = 0; i < pmus->count; i++)
		if (!pmus->items[i]->is_catch_all && ppe_pmu_matches(call, pmus->items[i], name))
			PPE_PUSH(call->arena, found, pmus->items[i]);
	return found->count;
}
