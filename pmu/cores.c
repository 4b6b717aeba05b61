#include "pmu/cores.h"

#include "base/text.h"

#include <errno.h>

bool ppe_pmu_is_core(const struct ppe_call *call, const struct ppe_pmu *pmu)
{
	enum ppe_pmu_kind kind;

	if (pmu->origin != PPE_FROM_SYSFS)
		return pmu->kind == PPE_PMU_CORE;
	if (ppe_equal(pmu->name, "cpu"))
		return true;
	if (call->machine->drivers->kind(pmu->name, &kind))
		return kind == PPE_PMU_CORE;
	/* If the folder itself cannot be entered, every file in it fails alike. */
	switch (ppe_pmu_read(call, pmu, NULL, "cpus").error) {
	case 0:
		return true;
	case ENOENT:
		return false;
	default:
		return !ppe_pmu_read(call, pmu, NULL, "type").error;
	}
}

static const void *list_cores(const struct ppe_call *call, void *unused)
{
	const struct ppe_pmus *pmus = &call->machine->pmus;
	struct ppe_pmus *cores = PPE_NEW(call->arena, struct ppe_pmus);

	(void)unused;
	for (size_t i = 0; i < pmus->count; i++)
		if (ppe_pmu_is_core(call, pmus->items[i]))
			PPE_PUSH(call->arena, cores, pmus->items[i]);
	return cores;
}

const struct ppe_pmus *ppe_core_pmus(const struct ppe_call *call)
{
	return ppe_cached(call, &call->machine->cache, list_cores, NULL);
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
