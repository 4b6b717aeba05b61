/* One of a machine's PMUs, and its files. */
#ifndef PPE_PMU_PMU_H
#define PPE_PMU_PMU_H

#include "base/cpuset.h"
#include "pmu/machine.h"

enum ppe_pmu_origin { PPE_FROM_SYSFS, PPE_BUILT_IN, PPE_FROM_PROVIDER, PPE_ABSENT };

struct ppe_pmu {
	const char *name;
	struct ppe_machine *machine;
	size_t index;
	size_t family_length; /* of the name less its instance suffix */
	bool first_of_family;
	enum ppe_pmu_origin origin;
	struct ppe_cache cache;

	/* After ppe_pmu_load(): */
	atomic_bool loaded;
	uint32_t type;
	enum ppe_pmu_kind kind;
	bool core_in_software_context;
	const struct ppe_cpuset *cpus;
	const char *problem;	  /* it cannot be used at all */
	const char *cpus_problem; /* `cpus` is a stand-in */
	const char *missing_cpus_file;

	/* After ppe_pmu_format_count(): */
	atomic_bool formats_listed;
	struct ppe_format *formats;
	size_t format_count;
	int formats_error;

	/* After ppe_sysfs_event_count(): */
	atomic_bool events_listed;
	struct ppe_sysfs_event *events; /* sorted without regard to case */
	size_t event_count;
	int events_error;
};

/* Makes a PMU that is in no list yet. */
struct ppe_pmu *ppe_pmu_new(const struct ppe_call *call, const char *name,
			    enum ppe_pmu_origin origin);
/* Makes one and puts it among the machine's, while the machine is being opened. */
struct ppe_pmu *ppe_machine_add_pmu(const struct ppe_call *call, const char *name,
				    enum ppe_pmu_origin origin);
struct ppe_pmu *ppe_pmu_named(const struct ppe_machine *machine, const char *name);

/* False for the PMU of an event that nothing on the machine counts. */
static inline bool ppe_pmu_exists(const struct ppe_pmu *pmu)
{
	return pmu->origin != PPE_ABSENT;
}

/* Whether the PMU's events may share a group with those of any other. */
static inline bool ppe_is_software_context(const struct ppe_pmu *pmu)
{
	return pmu->kind == PPE_PMU_SOFTWARE || pmu->kind == PPE_PMU_AUX ||
	       pmu->kind == PPE_PMU_TOOL || pmu->core_in_software_context;
}

/* `folder` may be NULL. */
struct ppe_file ppe_pmu_read(const struct ppe_call *call, const struct ppe_pmu *pmu,
			     const char *folder, const char *file);
/* The number in a file of its `caps` folder, which is hexadecimal with or without 0x if `hex`. */
uint64_t ppe_pmu_capability(const struct ppe_call *call, const struct ppe_pmu *pmu,
			    const char *name, bool hex, uint64_t if_absent);
/* These give NULL if the PMU has no such file. */
const char *ppe_pmu_alias(const struct ppe_call *call, struct ppe_pmu *pmu);
const char *ppe_pmu_identifier(const struct ppe_call *call, struct ppe_pmu *pmu);

#endif
