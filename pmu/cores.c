#include "pmu/cores.h"

#include "base/text.h"

#include <errno.h>

enum coreness { NOT_CORE, CORE, UNREADABLE };

static enum coreness coreness_of(const struct ppe_call *call, const struct ppe_pmu *pmu)
{
	enum ppe_pmu_kind kind;
	int error;

	if (pmu->origin != PPE_FROM_SYSFS)
		return pmu->kind == PPE_PMU_CORE ? CORE : NOT_CORE;
	if (ppe_equal(pmu->name, "cpu"))
		return CORE;
	if (call->machine->drivers->kind(pmu->name, &kind))
		return kind == PPE_PMU_CORE ? CORE : NOT_CORE;
	error = ppe_pmu_read(call, pmu, NULL, "cpus").error;
	if (!error || error == ENOENT)
		return error ? NOT_CORE : CORE;
	/* If the folder itself cannot be entered, every file in it fails alike. */
	return ppe_pmu_read(call, pmu, NULL, "type").error ? UNREADABLE : CORE;
}

bool ppe_pmu_is_core(const struct ppe_call *call, const struct ppe_pmu *pmu)
{
	return coreness_of(call, pmu) == CORE;
}

/* An array, by enum coreness. */
static const void *sort_pmus(const struct ppe_call *call, void *unused)
{
	const struct ppe_pmus *pmus = &call->machine->pmus;
	struct ppe_pmus *sorted = PPE_NEW_ARRAY(call->arena, struct ppe_pmus, UNREADABLE + 1);

	(void)unused;
	for (size_t i = 0; i < pmus->count; i++) {
		struct ppe_pmus *list = &sorted[coreness_of(call, pmus->items[i])];

		PPE_PUSH(call->arena, list, pmus->items[i]);
	}
	return sorted;
}

const struct ppe_pmus *ppe_core_pmus(const struct ppe_call *call)
{
	return (const struct ppe_pmus *)ppe_cached(call, &call->machine->cache, sort_pmus, NULL) +
	       CORE;
}

const struct ppe_pmus *ppe_pmus_that_may_be_cores(const struct ppe_call *call)
{
	return (const struct ppe_pmus *)ppe_cached(call, &call->machine->cache, sort_pmus, NULL) +
	       UNREADABLE;
}

struct ppe_pmus ppe_generic_pmus(const struct ppe_call *call)
{
	const struct ppe_pmus *cores = ppe_core_pmus(call);

	return cores->count ? *cores : (struct ppe_pmus){ &call->machine->absent_core, 1, 1 };
}

static const struct ppe_cpuset *parse_cpus(const struct ppe_call *call, const char *text)
{
	const char *problem;

	return text ? ppe_cpuset_parse(call->arena, text, &problem) : NULL;
}

/* Where the core PMUs list their CPUs, those lists together are the online CPUs. */
static const struct ppe_cpuset *cpus_of_cores(const struct ppe_call *call)
{
	const struct ppe_pmus *cores = ppe_core_pmus(call);
	const struct ppe_cpuset *all = NULL;

	for (size_t i = 0; i < cores->count; i++) {
		const struct ppe_cpuset *own =
			parse_cpus(call, ppe_pmu_read(call, cores->items[i], NULL, "cpus").text);

		if (!own)
			return NULL;
		all = all ? ppe_cpuset_union(call->arena, all, own) : own;
	}
	return all;
}

static const void *read_online(const struct ppe_call *call, void *unused)
{
	const struct ppe_cpuset *cpus = parse_cpus(
		call, ppe_read(call->arena, &call->machine->reader, PPE_AREA_CPUS, "online").text);

	(void)unused;
	if ((!cpus || !cpus->count) && !call->machine->cpus_unknown)
		cpus = cpus_of_cores(call);
	return cpus && cpus->count ? cpus : &ppe_unknown_cpus;
}

const struct ppe_cpuset *ppe_online_cpus(const struct ppe_call *call)
{
	return ppe_cached(call, &call->machine->cache, read_online, NULL);
}
