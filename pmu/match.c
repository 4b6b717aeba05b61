#include "pmu/match.h"

#include "base/text.h"
#include "pmu/cores.h"
#include "pmu/instance.h"

const char *ppe_family_name(const struct ppe_call *call, const struct ppe_pmu *pmu)
{
	const struct ppe_pmus *pmus = &call->machine->pmus;
	bool has_next =
		pmu->index + 1 < pmus->count && !pmus->items[pmu->index + 1]->first_of_family;
	const char *family;

	if ((pmu->first_of_family && !has_next) || ppe_pmu_is_core(call, pmu))
		return pmu->name;
	family = ppe_strndup(call->arena, pmu->name, pmu->family_length);
	return ppe_pmu_named(call->machine, family) ? pmu->name : family;
}

static bool same_name(const char *name, const char *written)
{
	return ppe_equal(ppe_without_uncore(name), ppe_without_uncore(written));
}

static bool matches_glob(const char *name, const char *pattern)
{
	/* "uncore_*" asks for uncore PMUs, and must not turn into "*". */
	return ppe_glob_match(pattern, name) || ppe_glob_match(pattern, ppe_without_uncore(name)) ||
	       (!strchr("*?[", *ppe_without_uncore(pattern)) &&
		ppe_glob_match(ppe_without_uncore(pattern), name));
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

	/* Without a core PMU, the one that is absent is called cpu. */
	if (!pmu && (ppe_equal(name, "default_core") ||
		     (ppe_equal(name, "cpu") && !ppe_core_pmus(call)->count)))
		return ppe_generic_pmus(call).items[0];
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
		if (pmus->items[i] != call->machine->catch_all &&
		    ppe_pmu_matches(call, pmus->items[i], name))
			PPE_PUSH(call->arena, found, pmus->items[i]);
	return found->count;
}
