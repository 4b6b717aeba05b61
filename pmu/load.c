/* Loads a PMU's type, kind and CPUs, and finds PMUs by kind, name or pattern. */
#include "base/attr.h"
#include "base/text.h"
#include "pmu/pmu.h"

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

bool ppe_pmu_is_online(const struct ppe_call *call, struct ppe_pmu *pmu)
{
	ppe_pmu_load(call, pmu);
	return !pmu->problem && !ppe_cpuset_is_empty(pmu->cpus);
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
