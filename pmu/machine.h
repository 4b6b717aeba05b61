/* A machine and its PMUs. Everything is read on first use and is immutable from then on. */
#ifndef PPE_PMU_MACHINE_H
#define PPE_PMU_MACHINE_H

#include "base/attr.h"
#include "base/bits.h"
#include "base/cpuset.h"
#include "base/similar.h"
#include "pmu/host.h"
#include "pmu/table/table.h"
#include "sysfs/contents.h"
#include "sysfs/reader.h"

#include <pthread.h>
#include <stdatomic.h>

/* One call into the library: the machine it is about, and where it allocates and fails. */
struct ppe_call {
	struct ppe_machine *machine;
	struct ppe_arena *arena;
};

/*
 * Runs `loader` unless it has finished before. It runs under the machine's lock and allocates in
 * the machine's arena. If it raises, the next call runs it again, so it must start from scratch.
 */
typedef void ppe_loader(const struct ppe_call *call, void *object);
void ppe_load_slow(const struct ppe_call *call, atomic_bool *loaded, ppe_loader *loader,
		   void *object);

static inline void ppe_load(const struct ppe_call *call, atomic_bool *loaded, ppe_loader *loader,
			    void *object)
{
	if (!atomic_load_explicit(loaded, memory_order_acquire))
		ppe_load_slow(call, loaded, loader, object);
}

/* What a name stands for. */
struct ppe_definition {
	const char *name; /* NULL for an event written as numbers */
	enum ppe_source source;
	uint32_t type;	 /* of a generic event */
	uint64_t config; /* before the settings */
	struct ppe_settings settings;
	const char *unit, *description, *problem;
	double scale; /* 0 means 1 */
	uint64_t period;
	uint32_t flags; /* enum ppe_event_flag */
	uint32_t prose; /* where the table has the description */
	uint32_t general_counters;
	uint8_t extra_registers;
	bool fixed_only;
};

struct ppe_format {
	struct ppe_field field;
	struct ppe_pmu *pmu;
	atomic_bool loaded;
};

struct ppe_sysfs_event {
	const char *name;
	struct ppe_pmu *pmu;
	unsigned int side_files;
	struct ppe_definition *definition;
	atomic_bool loaded;
};

/* Whose rules a core PMU follows. */
enum ppe_driver {
	PPE_DRIVER_OTHER,
	PPE_DRIVER_INTEL,
	PPE_DRIVER_AMD,
	PPE_DRIVER_PMUV3,
	PPE_DRIVER_APPLE
};

struct ppe_pmu {
	const char *name;
	struct ppe_machine *machine;
	size_t index;
	size_t family_length; /* of the name less its instance suffix */
	bool first_of_family;
	bool in_sysfs;
	bool is_placeholder; /* stands in for a PMU that the machine lacks */
	bool is_catch_all;

	/* ppe_pmu_load() */
	atomic_bool loaded;
	uint32_t type;
	enum ppe_pmu_kind kind;
	enum ppe_driver driver;
	const struct ppe_cpuset *cpus;
	const char *problem;	  /* it cannot be used at all */
	const char *cpus_problem; /* `cpus` is a stand-in */
	const char *missing_cpus_file;
	uint64_t default_config;

	atomic_bool formats_listed;
	struct ppe_format *formats;
	size_t format_count;
	int formats_error;

	atomic_bool events_listed;
	struct ppe_sysfs_event *events; /* sorted without regard to case */
	size_t event_count;
	int events_error;

	atomic_bool alias_loaded, identifier_loaded, model_loaded;
	const char *alias, *identifier;
	atomic_bool precision_loaded;
	unsigned int max_precise;
	int model; /* in the table, or -1 */

	atomic_bool spellings_loaded;
	struct ppe_spelling *spellings;
	size_t spelling_count;

	/* What later stages work out about the PMU. */
	atomic_bool topdown_loaded, rules_loaded, counters_loaded;
	const struct ppe_topdown_info *topdown;
	const struct ppe_pmu_rules *rules;
	const struct ppe_counter_info *counters;
};

struct ppe_pmus {
	struct ppe_pmu **items;
	size_t count, capacity;
};

struct ppe_machine {
	struct ppe_arena arena;
	pthread_mutex_t lock;
	atomic_size_t references;
	struct ppe_reader reader;
	struct ppe_table table;
	struct ppe_provider provider;
	const char *cpuid_override;

	struct ppe_pmus pmus; /* in natural order */
	struct ppe_pmu *software, *tracepoint, *breakpoint, *tool, *catch_all;
	struct ppe_pmu *missing_core, *unknown_type; /* placeholders */

	atomic_bool cores_loaded, online_loaded, identity_loaded, settings_loaded, extended_loaded;
	struct ppe_pmus cores;
	const struct ppe_cpuset *online;
	struct ppe_identity identity;
	struct ppe_kernel settings;
	bool has_extended_type;

	atomic_bool index_loaded;
	struct ppe_sysfs_event **index; /* every PMU's sysfs events, by name */
	size_t index_count;

	atomic_bool vendor_loaded, pages_loaded, tracing_loaded;
	const struct ppe_vendor *vendor;
	struct ppe_vendor_page *pages;
	const struct ppe_tracing *tracing;
};

/* machine.c */
void ppe_machine_find_pmus(const struct ppe_call *call, const char *path);
struct ppe_pmu *ppe_machine_add_pmu(const struct ppe_call *call, const char *name);
struct ppe_pmu *ppe_pmu_named(const struct ppe_machine *machine, const char *name);
/* In name order. */
const struct ppe_pmus *ppe_core_pmus(const struct ppe_call *call);
/* Loaded, or NULL. */
struct ppe_pmu *ppe_pmu_of_type(const struct ppe_call *call, uint32_t type);
/* The PMU that takes a raw or generic event which names none. */
struct ppe_pmu *ppe_default_core(const struct ppe_call *call);

/* pmu.c */
void ppe_pmu_load(const struct ppe_call *call, struct ppe_pmu *pmu);
bool ppe_pmu_is_core(const struct ppe_call *call, const struct ppe_pmu *pmu);
struct ppe_file ppe_pmu_read(const struct ppe_call *call, const struct ppe_pmu *pmu,
			     const char *folder, const char *file);
const char *ppe_pmu_alias(const struct ppe_call *call, struct ppe_pmu *pmu);
const char *ppe_pmu_identifier(const struct ppe_call *call, struct ppe_pmu *pmu);
/* 3 if the PMU does not say. */
unsigned int ppe_pmu_max_precise(const struct ppe_call *call, struct ppe_pmu *pmu);

/* format.c */
size_t ppe_pmu_format_count(const struct ppe_call *call, struct ppe_pmu *pmu);
/* Does not read the file. */
bool ppe_pmu_has_format(const struct ppe_call *call, struct ppe_pmu *pmu, const char *name);
const struct ppe_field *ppe_pmu_format_at(const struct ppe_call *call, struct ppe_pmu *pmu,
					  size_t index);
const struct ppe_field *ppe_pmu_format(const struct ppe_call *call, struct ppe_pmu *pmu,
				       const char *name);
/* match.c */
size_t ppe_family_length(const char *name);
/* The name less its instance suffix if it has siblings, else all of it. */
const char *ppe_family_name(const struct ppe_call *call, const struct ppe_pmu *pmu);
bool ppe_is_instance_of(const char *name, const char *family);
bool ppe_pmu_matches(const struct ppe_call *call, struct ppe_pmu *pmu, const char *pattern);
/* Returns true if the name was a pattern, and false if it named one PMU or none. */
bool ppe_match_pmus(const struct ppe_call *call, const char *name, struct ppe_pmus *found);

/* intel-pt.c */
uint64_t ppe_intel_pt_default(const struct ppe_call *call, struct ppe_pmu *pmu);

/* provider.c */
typedef PPE_VECTOR(const struct ppe_definition *) ppe_definitions;
void ppe_provider_add_pmus(const struct ppe_call *call);
void ppe_provider_events(const struct ppe_call *call, const struct ppe_pmu *pmu, const char *name,
			 ppe_definitions *found);

#endif
