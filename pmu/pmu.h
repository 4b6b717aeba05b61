/* A machine's PMUs, their fields, and the CPU's identity. */
#ifndef PPE_PMU_PMU_H
#define PPE_PMU_PMU_H

#include "base/cpuset.h"
#include "pmu/machine.h"

#include <stdbool.h>
#include <stddef.h>

/* ---- pmu.c ---- */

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

/* The length of the name less its instance suffix. */
size_t ppe_family_length(const char *name);
bool ppe_is_instance_of(const char *name, const char *family);
/* Users may leave this prefix out of any name. */
const char *ppe_without_uncore(const char *name);

/* ---- format.c ---- */

struct ppe_format {
	struct ppe_field field;
	struct ppe_pmu *pmu;
	atomic_bool loaded;
};

size_t ppe_pmu_format_count(const struct ppe_call *call, struct ppe_pmu *pmu);
/* In name order. */
const struct ppe_field *ppe_pmu_format_at(const struct ppe_call *call, struct ppe_pmu *pmu,
					  size_t index);
/* NULL if the PMU has no such field. */
const struct ppe_field *ppe_pmu_format(const struct ppe_call *call, struct ppe_pmu *pmu,
				       const char *name);
/* Does not read the file. */
bool ppe_pmu_has_format(const struct ppe_call *call, struct ppe_pmu *pmu, const char *name);

/* ---- load.c ---- */

/* Does not load the PMU. */
bool ppe_pmu_is_core(const struct ppe_call *call, const struct ppe_pmu *pmu);
/* In name order. */
const struct ppe_pmus *ppe_core_pmus(const struct ppe_call *call);
/* Those whose folders cannot be read. */
const struct ppe_pmus *ppe_pmus_that_may_be_cores(const struct ppe_call *call);
/* The PMUs that generic and raw events go to: the core PMUs, or one that is absent. */
struct ppe_pmus ppe_generic_pmus(const struct ppe_call *call);
const struct ppe_cpuset *ppe_online_cpus(const struct ppe_call *call);
/* Whether it is usable, and has a CPU to count on. */
bool ppe_pmu_is_online(const struct ppe_call *call, struct ppe_pmu *pmu);

void ppe_pmu_load(const struct ppe_call *call, struct ppe_pmu *pmu);
/* Loaded, or NULL. */
struct ppe_pmu *ppe_pmu_of_type(const struct ppe_call *call, uint32_t type);
/* The PMU that takes a raw or generic event which names none. It is loaded. */
struct ppe_pmu *ppe_default_core(const struct ppe_call *call);

/* The name less its instance suffix if it has siblings, else all of it. */
const char *ppe_family_name(const struct ppe_call *call, const struct ppe_pmu *pmu);
bool ppe_pmu_matches(const struct ppe_call *call, struct ppe_pmu *pmu, const char *pattern);
/* Returns true if the name was a pattern, and false if it named one PMU or none. */
bool ppe_match_pmus(const struct ppe_call *call, const char *name, struct ppe_pmus *found);

/* ---- cpuid.c ---- */

struct ppe_identity {
	enum ppe_arch arch;
	unsigned int word_size;
	const char *cpuid;   /* as the table's map writes it; NULL if unknown */
	const char *missing; /* if `cpuid` is NULL, the file that would have given it */
	const char *cpuinfo; /* its start; may be NULL */
};

const struct ppe_identity *ppe_identity(const struct ppe_call *call);
/* The table's name for the architecture, or NULL. */
const char *ppe_arch_name(enum ppe_arch arch);
/* On Arm each core PMU has an identity of its own. NULL if unknown. */
const char *ppe_pmu_cpuid(const struct ppe_call *call, struct ppe_pmu *pmu);
/* The value of the first "key : value" line with this key, or NULL. */
const char *ppe_info_value(struct ppe_arena *arena, const char *text, const char *key);

/*
 * An identity as the table's map writes it, from any spelling that perf prints or people type:
 * GenuineIntel,6,85,4 and genuineintel-6-55-4 alike. NULL if the text is no identity.
 */
const char *ppe_usual_cpuid(struct ppe_arena *arena, const char *text);

/* ---- platform.c ---- */

enum ppe_platform { PPE_PLATFORM_UNKNOWN, PPE_BARE_METAL, PPE_GUEST };

enum ppe_platform ppe_platform(const struct ppe_call *call);
/* Whether /proc/cpuinfo has this x86 flag: 1, 0, or PPE_UNKNOWN_SETTING if it gives none. */
int ppe_cpu_flag(const struct ppe_call *call, const char *flag);
/* Whether it has persistent memory: 1, 0 or PPE_UNKNOWN_SETTING. */
int ppe_has_pmem(const struct ppe_call *call);
/* What a capture recorded at this path of PPE_MEASURED, or NULL. */
const char *ppe_read_measured(const struct ppe_call *call, const char *path);

/* ---- discover.c ---- */

/* `path` names the machine in messages. */
void ppe_machine_find_pmus(const struct ppe_call *call, const char *path);
/* Whether its files are those of only some of a machine's PMUs. */
bool ppe_is_partial(const struct ppe_call *call);

struct ppe_amendments {
	struct ppe_snapshot files; /* sorted; a PMU whose `type` they call missing is left out */
	const char *cpuid;	   /* NULL to keep the machine's */
	bool cpus_unknown;	   /* but for those that the files give */
};

/* The call's machine becomes the new one, which takes over the call's reference to the old. */
void ppe_amend_machine(struct ppe_call *call, const struct ppe_amendments *amendments);

#endif
