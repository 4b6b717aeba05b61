/* A machine. Everything about it is read on first use, and never changes from then on. */
#ifndef PPE_PMU_MACHINE_H
#define PPE_PMU_MACHINE_H

#include "sysfs/reader.h"

#include <pthread.h>
#include <stdatomic.h>

/*
 * What sysfs does not publish about a PMU, and only its driver knows. Drivers are built on the
 * machine, so it cannot call them by name: whoever opens it hands it these functions.
 */

struct ppe_call;

enum ppe_arch {
	PPE_ARCH_UNKNOWN,
	PPE_ARCH_X86,
	PPE_ARCH_ARM64,
	PPE_ARCH_POWERPC,
	PPE_ARCH_S390,
	PPE_ARCH_RISCV,
	PPE_ARCH_ARM,
	PPE_ARCH_OTHER
};

struct ppe_driver_facts {
	/* False if the name does not settle it. */
	bool (*kind)(const char *pmu, enum ppe_pmu_kind *kind);
	bool (*core_in_software_context)(const char *pmu);
	enum ppe_arch (*arch)(const char *pmu);
	/* An identity to use in place of the CPU's own, or NULL. */
	const char *(*cpuid)(const struct ppe_call *call, enum ppe_arch arch);
};

/* ---- machine.c ---- */

/* One call into the library: the machine it is about, and where it allocates and fails. */
struct ppe_call {
	struct ppe_machine *machine;
	struct ppe_arena *arena;
};

/*
 * Runs `loader` unless it has finished before. It runs under the machine's lock and allocates in
 * the machine's arena, so it must not call the provider. If it throws, the next call runs it again,
 * so it must start from scratch.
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

/* A loader that returns what it has worked out, which is never NULL. */
typedef const void *ppe_maker(const struct ppe_call *call, void *object);

struct ppe_cache_entry {
	ppe_maker *maker;
	const void *value;
	const struct ppe_cache_entry *next;
};

/* Lets any file keep a value with a machine or a PMU, under the function that makes it. */
struct ppe_cache {
	const struct ppe_cache_entry *_Atomic first;
};

/* NULL if the value has not been made yet. */
static inline const void *ppe_cache_find(struct ppe_cache *cache, ppe_maker *maker)
{
	const struct ppe_cache_entry *entry =
		atomic_load_explicit(&cache->first, memory_order_acquire);

	while (entry && entry->maker != maker)
		entry = entry->next;
	return entry ? entry->value : NULL;
}

const void *ppe_cache_fill(const struct ppe_call *call, struct ppe_cache *cache, ppe_maker *maker,
			   void *object);

static inline const void *ppe_cached(const struct ppe_call *call, struct ppe_cache *cache,
				     ppe_maker *maker, void *object)
{
	const void *value = ppe_cache_find(cache, maker);

	return value ? value : ppe_cache_fill(call, cache, maker, object);
}

struct ppe_pmus {
	struct ppe_pmu **items;
	size_t count, capacity;
};

/* What the caller has said of a machine, which wins over its files. */
struct ppe_overrides {
	const char *cpuid, *kernel; /* may be NULL */
	bool names_model;	    /* `cpuid` stands for a model of the vendor table */
	unsigned int counters;	    /* general ones, of each core PMU; may be 0 */
	/* The values of $SYSFS_PATH and $PERF_CPUID, if those chose the machine or its CPU. */
	const char *sysfs_path, *perf_cpuid;
};

struct ppe_machine {
	struct ppe_arena arena;
	pthread_mutex_t lock;
	atomic_size_t references;
	struct ppe_cache cache;

	struct ppe_reader reader;
	struct ppe_table *table; /* empty if there is none */
	struct ppe_provider provider;
	const struct ppe_driver_facts *drivers;
	struct ppe_overrides given;
	const char *catalogue_name; /* NULL unless it was opened as @NAME */
	/* An entry's files in PPE_AREA_PMUS that the kernel of `given` may or may not have so. */
	struct ppe_snapshot unsettled;
	bool is_stand_in;	  /* for the machine of a log */
	enum ppe_need need;	  /* of a stand-in */
	struct ppe_machine *base; /* if this amends another, which owns the reader and the table */
	bool cpus_unknown;	  /* the CPUs that its core PMUs list are not to be believed */

	struct ppe_pmus pmus; /* in natural order */
	struct ppe_pmu *software, *tracepoint, *breakpoint, *tool;
	struct ppe_pmu *catch_all; /* NULL unless the provider gave one */
	/* Not among `pmus`. These take an event whose core PMU or type the machine lacks. */
	struct ppe_pmu *absent_core, *absent_other;
};

enum { PPE_UNKNOWN_SETTING = -1000 };

/* Each is PPE_UNKNOWN_SETTING if the machine does not say. */
struct ppe_kernel {
	const char *release; /* NULL if it is not known */
	int version, patch_level;
	bool has_backports; /* it is a distribution's, with perf code from much later versions */
	int paranoid, nmi_watchdog, smt_active, max_sample_rate, max_stack, mlock_kb;
	int smt_supported; /* 0 if the firmware shows the kernel one thread for each core */
};

#define PPE_KERNEL_VERSION(major, minor) ((major)*1000 + (minor))

/* The kernels that the lab runs. */
enum ppe_linux {
	PPE_LINUX_5_10 = PPE_KERNEL_VERSION(5, 10),
	PPE_LINUX_6_1 = PPE_KERNEL_VERSION(6, 1),
	PPE_LINUX_6_12 = PPE_KERNEL_VERSION(6, 12),
	PPE_LINUX_7_3 = PPE_KERNEL_VERSION(7, 3),
};

const struct ppe_kernel *ppe_kernel(const struct ppe_call *call);
/* PPE_KERNEL_VERSION() of a release such as "6.12.3-amd64", or PPE_UNKNOWN_SETTING. */
int ppe_version_of_release(const char *release);
/* The releases of Red Hat and its rebuilds, SUSE, openEuler, Anolis and Alibaba Cloud. */
bool ppe_has_backports(const char *release);
/* False if the version is not known. */
bool ppe_kernel_is_at_most(const struct ppe_call *call, int major, int minor);

/* ---- catalogue.c ---- */

typedef PPE_VECTOR(struct ppe_catalogue_entry) ppe_catalogue_entries;

/* In name order. */
ppe_catalogue_entries ppe_read_catalogue(struct ppe_arena *arena, const char *folder);
/* The file that a machine's path stands for, or NULL if it is no @NAME. An unknown name throws. */
const char *ppe_catalogue_path(struct ppe_arena *arena, const char *folder, const char *path);
/* Turns the files of an entry, which are the newest kernel's, into those of the given kernel. */
void ppe_use_older_files(const struct ppe_call *call);
/* The first entry whose `cpuids` match, or NULL. */
const struct ppe_catalogue_entry *ppe_entry_for_cpu(const ppe_catalogue_entries *entries,
						    const char *cpuid);
/* The first entry whose name is among the text's words, or NULL. */
const struct ppe_catalogue_entry *ppe_entry_named_in(const ppe_catalogue_entries *entries,
						     const char *text);
/* The entry of a guest on that machine, or `entry` itself if there is none. */
const struct ppe_catalogue_entry *ppe_guest_of_entry(struct ppe_arena *arena,
						     const ppe_catalogue_entries *entries,
						     const struct ppe_catalogue_entry *entry);

#endif
