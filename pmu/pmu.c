/* A PMU's type, kind and CPUs. Sysfs does not publish the kind: it goes by names and files. */
#include "base/text.h"
#include "pmu/machine.h"

#include <errno.h>

static const struct {
	const char *pattern;
	enum ppe_pmu_kind kind;
} kinds_by_name[] = {
	{ "msr", PPE_PMU_SOFTWARE },
	{ "kprobe", PPE_PMU_SOFTWARE },
	{ "uprobe", PPE_PMU_SOFTWARE },
	{ "intel_pt", PPE_PMU_AUX },
	{ "intel_bts", PPE_PMU_AUX },
	{ "arm_spe*", PPE_PMU_AUX },
	{ "cs_etm", PPE_PMU_AUX },
	{ "hisi_ptt*", PPE_PMU_AUX },
	{ "ibs_*", PPE_PMU_OTHER },
	/* A cpumask would give these away, but pastes often leave it out. */
	{ "uncore_*", PPE_PMU_UNCORE },
	{ "cstate_*", PPE_PMU_UNCORE },
	{ "power", PPE_PMU_UNCORE },
	{ "power_core", PPE_PMU_UNCORE },
	{ "amd_*", PPE_PMU_UNCORE },
	{ "arm_dsu*", PPE_PMU_UNCORE },
	{ "arm_cmn*", PPE_PMU_UNCORE },
	{ "smmuv3_pmcg*", PPE_PMU_UNCORE },
	{ "i915*", PPE_PMU_UNCORE },
	{ "hv_*", PPE_PMU_UNCORE },
};

struct ppe_file ppe_pmu_read(const struct ppe_call *call, const struct ppe_pmu *pmu,
			     const char *folder, const char *file)
{
	if (!pmu->in_sysfs)
		return (struct ppe_file){ .error = ENOENT };
	return ppe_read(
		call->arena, &call->machine->reader, PPE_AREA_PMUS,
		ppe_path(call->arena, pmu->name, folder ? folder : file, folder ? file : NULL));
}

static bool kind_by_name(const char *name, enum ppe_pmu_kind *kind)
{
	for (size_t i = 0; i < PPE_COUNT(kinds_by_name); i++) {
		if (*name == *kinds_by_name[i].pattern &&
		    ppe_glob_match(kinds_by_name[i].pattern, name)) {
			*kind = kinds_by_name[i].kind;
			return true;
		}
	}
	return false;
}

bool ppe_pmu_is_core(const struct ppe_call *call, const struct ppe_pmu *pmu)
{
	enum ppe_pmu_kind kind;

	if (!pmu->in_sysfs)
		return pmu->kind == PPE_PMU_CORE;
	if (ppe_equal(pmu->name, "cpu") || ppe_equal(pmu->name, "cpum_cf"))
		return true;
	if (kind_by_name(pmu->name, &kind))
		return false;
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

static enum ppe_driver driver_of(const struct ppe_call *call, struct ppe_pmu *pmu)
{
	const struct ppe_field *event;

	if (ppe_after(pmu->name, "apple_"))
		return PPE_DRIVER_APPLE;
	if (ppe_after(pmu->name, "armv8_") || ppe_after(pmu->name, "armv9_"))
		return PPE_DRIVER_PMUV3;
	if (!ppe_after(pmu->name, "cpu") || ppe_equal(pmu->name, "cpum_cf"))
		return PPE_DRIVER_OTHER;
	if (pmu->name[3] == '_')
		return PPE_DRIVER_INTEL;
	/* The formats tell the x86 drivers apart even in a snapshot without cpuinfo. */
	event = ppe_pmu_format(call, pmu, "event");
	if (event && event->mask == 0xf000000ff)
		return PPE_DRIVER_AMD;
	if (event && event->mask == 0xff && ppe_pmu_has_format(call, pmu, "pc"))
		return PPE_DRIVER_INTEL;
	return PPE_DRIVER_OTHER;
}

static void load_from_sysfs(const struct ppe_call *call, struct ppe_pmu *pmu)
{
	bool core = ppe_pmu_is_core(call, pmu);
	bool has_mask = (core && load_mask(call, pmu, "cpus")) || load_mask(call, pmu, "cpumask");

	load_type(call, pmu);
	if (core) {
		pmu->kind = PPE_PMU_CORE;
		pmu->driver = driver_of(call, pmu);
	} else if (!kind_by_name(pmu->name, &pmu->kind)) {
		pmu->kind = has_mask ? PPE_PMU_UNCORE : PPE_PMU_OTHER;
	}
	if (pmu->kind == PPE_PMU_UNCORE && !has_mask) {
		pmu->cpus = &ppe_unknown_cpus;
		pmu->missing_cpus_file = problem_with(call, pmu, "cpumask", ENOENT, NULL);
	}
	if (ppe_equal(pmu->name, "intel_pt"))
		pmu->default_config = ppe_intel_pt_default(call, pmu);
}

static void load_pmu(const struct ppe_call *call, void *object)
{
	struct ppe_pmu *pmu = object;

	if (pmu->in_sysfs)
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

static void load_alias(const struct ppe_call *call, void *object)
{
	struct ppe_pmu *pmu = object;

	pmu->alias = ppe_pmu_read(call, pmu, NULL, "alias").text;
}

const char *ppe_pmu_alias(const struct ppe_call *call, struct ppe_pmu *pmu)
{
	ppe_load(call, &pmu->alias_loaded, load_alias, pmu);
	return pmu->alias;
}

static void load_identifier(const struct ppe_call *call, void *object)
{
	struct ppe_pmu *pmu = object;

	pmu->identifier = ppe_pmu_read(call, pmu, NULL, "identifier").text;
}

const char *ppe_pmu_identifier(const struct ppe_call *call, struct ppe_pmu *pmu)
{
	ppe_load(call, &pmu->identifier_loaded, load_identifier, pmu);
	return pmu->identifier;
}

static void load_precision(const struct ppe_call *call, void *object)
{
	struct ppe_pmu *pmu = object;
	const char *text = ppe_pmu_read(call, pmu, "caps", "max_precise").text;
	uint64_t level;

	pmu->max_precise = text && !ppe_parse_number(text, &level) && level < 3 ? level : 3;
}

unsigned int ppe_pmu_max_precise(const struct ppe_call *call, struct ppe_pmu *pmu)
{
	ppe_load(call, &pmu->precision_loaded, load_precision, pmu);
	return pmu->max_precise;
}
