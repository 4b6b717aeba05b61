/* Finds a PMU's driver, and asks the questions that any driver might answer. */
#include "base/text.h"
#include "driver/arm/arm-pmu.h"

#define DRIVER(name, how) extern const struct ppe_driver ppe_##name##_driver;
#include "driver/drivers.def"
#undef DRIVER

static const struct ppe_driver *const drivers[] = {
#define DRIVER(name, how) &ppe_##name##_driver,
#include "driver/drivers.def"
#undef DRIVER
};

static const enum {
	READ,
	RUN
} how_known[] = {
#define DRIVER(name, how) how,
#include "driver/drivers.def"
#undef DRIVER
};

/* Several core PMUs of a driver that we do not know have so far always been arm_pmu's. */
static const struct ppe_driver unknown_core = {
	.kind = PPE_PMU_CORE,
	.lacks_extended_type = ppe_arm_lacks_extended_type,
	.checks = PPE_CHECKS(ppe_check_generic),
};
static const struct ppe_driver unknown_aux_pmu = { .kind = PPE_PMU_AUX, .default_period = 1 };
static const struct ppe_driver unknown_other = { .kind = PPE_PMU_OTHER };

const struct ppe_driver *ppe_driver_at(size_t index)
{
	return index < PPE_COUNT(drivers) ? drivers[index] :
					    ppe_system_driver_at(index - PPE_COUNT(drivers));
}

const struct ppe_driver *ppe_driver_for_name(const char *name)
{
	const struct ppe_driver *driver;

	for (size_t i = 0; (driver = ppe_driver_at(i)); i++)
		for (const char *const *glob = driver->names; glob && *glob; glob++)
			if (**glob == *name && ppe_glob_match(*glob, name))
				return driver;
	return NULL;
}

static const void *find_driver(const struct ppe_call *call, void *object)
{
	struct ppe_pmu *pmu = object;
	const struct ppe_driver *named = ppe_driver_for_name(pmu->name);

	ppe_pmu_load(call, pmu);
	if (named && named->kind == pmu->kind)
		return named;
	for (size_t i = 0; i < PPE_COUNT(drivers); i++)
		if (drivers[i]->kind == pmu->kind && drivers[i]->claims &&
		    drivers[i]->claims(call, pmu))
			return drivers[i];
	if (pmu->kind == PPE_PMU_CORE)
		return &unknown_core;
	return pmu->kind == PPE_PMU_AUX ? &unknown_aux_pmu : &unknown_other;
}

const struct ppe_driver *ppe_driver_of(const struct ppe_call *call, struct ppe_pmu *pmu)
{
	return ppe_cached(call, &pmu->cache, find_driver, pmu);
}

static const void *find_whether_modelled(const struct ppe_call *call, void *object)
{
	struct ppe_pmu *pmu = object;
	const struct ppe_driver *driver = ppe_driver_of(call, pmu);
	bool *is_modelled = PPE_NEW(call->arena, bool);

	*is_modelled = pmu->kind == PPE_PMU_TOOL;
	for (size_t i = 0; i < PPE_COUNT(drivers); i++)
		if (drivers[i] == driver)
			*is_modelled = how_known[i] == RUN &&
				       (!driver->has_tables || driver->has_tables(call, pmu));
	return is_modelled;
}

bool ppe_is_fully_modelled(const struct ppe_call *call, struct ppe_pmu *pmu)
{
	return *(const bool *)ppe_cached(call, &pmu->cache, find_whether_modelled, pmu);
}

const char *ppe_own_equivalent(const struct ppe_call *call, struct ppe_pmu *pmu,
			       const struct ppe_definition *generic)
{
	const struct ppe_sysfs_event *own = ppe_find_equivalent(call, pmu, generic, NULL);

	for (size_t i = 0; !own && i < PPE_COUNT(drivers); i++)
		if (drivers[i]->aliases)
			own = ppe_find_equivalent(call, pmu, generic, drivers[i]->aliases);
	return own ? own->name : NULL;
}

const char *ppe_if_event_absent(const char *name)
{
	const char *help = NULL;

	for (size_t i = 0; !help && i < PPE_COUNT(drivers); i++)
		if (drivers[i]->if_event_absent)
			help = drivers[i]->if_event_absent(name);
	return help;
}

const char *ppe_vendor_of_cpuid(const char *cpuid)
{
	for (size_t i = 0; i < PPE_COUNT(drivers); i++)
		if (drivers[i]->drives_cpuid && drivers[i]->drives_cpuid(cpuid))
			return drivers[i]->vendor;
	return NULL;
}

const char *ppe_lacks_extended_type(const struct ppe_call *call, struct ppe_pmu *pmu)
{
	const struct ppe_driver *driver = ppe_driver_of(call, pmu);

	return driver->lacks_extended_type ? driver->lacks_extended_type(call) : NULL;
}

static bool kind_for_name(const char *name, enum ppe_pmu_kind *kind)
{
	const struct ppe_driver *driver = ppe_driver_for_name(name);

	if (!driver ||
	    (driver->kind == PPE_PMU_CORE && !(driver->capabilities & PPE_CAP_CORE_WITHOUT_CPUS)))
		return false;
	*kind = driver->kind;
	return true;
}

static bool is_in_software_context(const char *name)
{
	const struct ppe_driver *driver = ppe_driver_for_name(name);

	return driver && driver->capabilities & PPE_CAP_SOFTWARE_CONTEXT;
}

static enum ppe_arch arch_for_name(const char *name)
{
	const struct ppe_driver *driver = ppe_driver_for_name(name);

	return driver ? driver->arch : PPE_ARCH_UNKNOWN;
}

static const char *imposed_cpuid(const struct ppe_call *call, enum ppe_arch arch)
{
	const char *cpuid = NULL;

	for (size_t i = 0; !cpuid && i < PPE_COUNT(drivers); i++)
		if (drivers[i]->cpuid && drivers[i]->arch == arch)
			cpuid = drivers[i]->cpuid(call);
	return cpuid;
}

const struct ppe_driver_facts ppe_driver_facts = { kind_for_name, is_in_software_context,
						   arch_for_name, imposed_cpuid };
