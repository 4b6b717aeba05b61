#include "pmu/load.h"

#include "base/attr.h"
#include "base/text.h"
#include "pmu/cores.h"

#include <errno.h>

static const char *problem_with(const struct ppe_call *call, const struct ppe_pmu *pmu,
				const char *file, int error, const char *why)
{
	const char *path = ppe_path(call->arena, pmu->name, file, NULL);

	if (error)
		return ppe_file_problem(call->arena, PPE_AREA_PMUS, path, error);
	return ppe_sprintf(call->arena, "%s is %s", ppe_full_path(call->arena, PPE_AREA_PMUS, path),
			   why);
}

static void load_type(const struct ppe_call *call, struct ppe_pmu *pmu)
{
	struct ppe_file file = ppe_pmu_read(call, pmu, NULL, "type");
	uint64_t type;

	if (file.error || ppe_parse_number(file.text, &type) || type > UINT32_MAX)
		pmu->problem = problem_with(call, pmu, "type", file.error, "not a 32-bit number");
	else if (ppe_is_generic_type(type))
		pmu->problem =
			problem_with(call, pmu, "type", 0, "a number kept for generic events");
	else
		pmu->type = type;
}

/* Returns whether the file exists. */
static bool load_mask(const struct ppe_call *call, struct ppe_pmu *pmu, const char *name)
{
	struct ppe_file file = ppe_pmu_read(call, pmu, NULL, name);
	const struct ppe_cpuset *cpus = NULL;
	const char *why = "empty";

	if (file.error == ENOENT)
		return false;
	if (!file.error)
		cpus = ppe_cpuset_parse(call->arena, file.text, &why);
	if (!cpus || !cpus->count)
		pmu->cpus_problem = problem_with(call, pmu, name, file.error, cpus ? "empty" : why);
	/* A core PMU's list is empty while all its CPUs are offline; no other CPU will do. */
	pmu->cpus = cpus && (cpus->count || ppe_equal(name, "cpus")) ? cpus : NULL;
	return true;
}

static void load_from_sysfs(const struct ppe_call *call, struct ppe_pmu *pmu)
{
	bool core = ppe_pmu_is_core(call, pmu);
	bool has_mask = (core && load_mask(call, pmu, "cpus")) || load_mask(call, pmu, "cpumask");

	load_type(call, pmu);
	pmu->core_in_software_context =
		core && call->machine->drivers->core_in_software_context(pmu->name);
	if (core)
		pmu->kind = PPE_PMU_CORE;
	else if (!call->machine->drivers->kind(pmu->name, &pmu->kind))
		pmu->kind = has_mask ? PPE_PMU_UNCORE : PPE_PMU_OTHER;
	if (pmu->kind == PPE_PMU_UNCORE && !has_mask) {
		pmu->cpus = &ppe_unknown_cpus;
		pmu->missing_cpus_file = problem_with(call, pmu, "cpumask", ENOENT, NULL);
	}
}

static void load_pmu(const struct ppe_call *call, void *object)
{
	struct ppe_pmu *pmu = object;

	if (pmu->origin == PPE_FROM_SYSFS)
		load_from_sysfs(call, pmu);
	if (pmu->cpus)
		return;
	pmu->cpus = ppe_online_cpus(call);
	if (pmu->cpus->unknown)
		pmu->missing_cpus_file = "/sys/devices/system/cpu/online is missing or malformed";
}

void ppe_pmu_load(const struct ppe_call *call, struct ppe_pmu *pmu)
{
	ppe_load(call, &pmu->loaded, load_pmu, pmu);
}

static struct ppe_pmu *with_type(const struct ppe_call *call, const struct ppe_pmus *pmus,
				 uint32_t type)
{
	for (size_t i = 0; i < pmus->count; i++) {
		ppe_pmu_load(call, pmus->items[i]);
		if (pmus->items[i]->type == type && !pmus->items[i]->problem)
			return pmus->items[i];
	}
	return NULL;
}

struct ppe_pmu *ppe_pmu_of_type(const struct ppe_call *call, uint32_t type)
{
	return with_type(call, &call->machine->pmus, type);
}

struct ppe_pmu *ppe_default_core(const struct ppe_call *call)
{
	const struct ppe_pmus cores = ppe_generic_pmus(call);
	struct ppe_pmu *pmu = with_type(call, &cores, PPE_TYPE_RAW);

	return pmu ? pmu : cores.items[0];
}
