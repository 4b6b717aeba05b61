/*
 * What one of the kernel's PMU drivers does, as a table of operations. Each driver is a file that
 * defines one of these, and a line in drivers.def. Any member may be left out but `kind`.
 *
 * A false alarm is worse than silence: where the machine does not tell, a check raises a doubt.
 */
#ifndef PPE_DRIVER_DRIVER_H
#define PPE_DRIVER_DRIVER_H

#include "driver/core/assign.h"
#include "driver/doubt.h"
#include "driver/refusal.h"
#include "pmu/cpuid.h"
#include "pmu/definition.h"

/* A list that ends with NULL, for `names` and `checks`. */
#define PPE_NAMES(...) ((const char *const[]){ __VA_ARGS__, NULL })
#define PPE_CHECKS(...) ((ppe_check *const[]){ __VA_ARGS__, NULL })

enum ppe_capability {
	PPE_CAP_NO_EXCLUDE = 1 << 0,	    /* any exclude bit is EINVAL */
	PPE_CAP_NO_INTERRUPT = 1 << 1,	    /* sampling is EOPNOTSUPP */
	PPE_CAP_AUX_OUTPUT = 1 << 2,	    /* it can write its samples into a trace */
	PPE_CAP_TAKES_SAMPLES = 1 << 3,	    /* its trace can hold such samples */
	PPE_CAP_AUX_PAUSE = 1 << 4,	    /* its members can pause and resume its trace */
	PPE_CAP_AUX_SNAPSHOT = 1 << 5,	    /* its members can sample its trace */
	PPE_CAP_CORE_WITHOUT_CPUS = 1 << 6, /* a core PMU even if it has no `cpus` file */
	PPE_CAP_SOFTWARE_CONTEXT = 1 << 7,  /* a core PMU that may share a group with any other */
	PPE_CAP_NO_EVENTS = 1 << 8,	    /* it does one thing, so it is opened with no terms */
	/* Even perf 6.1 takes a generic name between the slashes of these PMUs. */
	PPE_CAP_GENERIC_IN_OLD_PERF = 1 << 9,
};

enum { PPE_TOPDOWN_METRICS = 8 };

/* What an event is to the rest of its group, like the flags in the kernel's hw_perf_event. */
enum ppe_role {
	PPE_ROLE_METRIC = (1 << PPE_TOPDOWN_METRICS) - 1, /* bit N is topdown metric N */
	PPE_ROLE_SLOTS = 1 << 8,
	PPE_ROLE_AUXILIARY = 1 << 9, /* it is there only to make a later member work */
	PPE_ROLE_PRIVATE = 1 << 10,  /* this bit and those above are the architecture's own */
};

/* What a PMU calls its own equivalent of a generic event, in the order that the driver tries. */
struct ppe_generic_alias {
	const char *generic, *own;
};

struct ppe_topdown {
	uint64_t slots_config;
	const struct ppe_definition *(*slots)(const struct ppe_call *call, struct ppe_pmu *pmu);
	/* Clears the bits of `config` that an event of this role may set. */
	void (*keep_forbidden)(const struct ppe_call *call, struct ppe_pmu *pmu, unsigned int role,
			       uint64_t config[PPE_CONFIG_WORDS]);
};

struct ppe_driver {
	/* Which PMUs it claims. `names` are globs; `claims` is asked about a PMU that no driver
	 * names. */
	const char *const *names;
	bool (*claims)(const struct ppe_call *call, struct ppe_pmu *pmu);
	enum ppe_pmu_kind kind;
	enum ppe_arch arch;	   /* if its PMUs give the architecture away */
	unsigned int capabilities; /* enum ppe_capability */
	unsigned int (*capabilities_by_cpu)(const struct ppe_opening *opening);
	/* Of a core driver: whose CPUs it is for, and whether an identity is of one of those. */
	const char *vendor;
	bool (*drives_cpuid)(const char *cpuid);
	/* The identity under which the vendor table has its events, where that is not the CPU's. */
	const char *(*cpuid)(const struct ppe_call *call);

	/* What its events have unless the user says otherwise. */
	uint64_t (*default_config)(const struct ppe_call *call, struct ppe_pmu *pmu);
	unsigned int default_excludes;
	uint64_t default_period; /* 0 to sample by frequency */
	uint64_t (*default_bp_len)(const struct ppe_call *call, unsigned int bp_type);
	uint64_t ignored_config; /* bits that make no difference to it */
	/* PMUs whose codes people give as raw codes, which this one then takes. */
	const char *const *raw_lookalikes;

	/* Generic events. `config` has no extended type, and is in range. */
	struct ppe_raw_event (*map_generic)(const struct ppe_opening *opening, uint32_t type,
					    uint64_t config);
	const struct ppe_generic_alias *aliases; /* ends with an empty one */
	/* The same, of events that count nearly the same, for a core that has no equivalent. */
	const struct ppe_generic_alias *relatives;
	/* Its events for the L2, by the LLC event that perf spells L2 too. NULL if those are one.
	 */
	const struct ppe_generic_alias *(*level_2_events)(const struct ppe_call *call,
							  struct ppe_pmu *pmu);
	/* Names the kernels that lack the extended type, if this is one of them. Else NULL. */
	const char *(*lacks_extended_type)(const struct ppe_call *call);

	/* The PMU that takes the event in its place, or NULL. It changes `attr` to suit. */
	struct ppe_pmu *(*forward)(const struct ppe_opening *opening, struct ppe_attr *attr);

	/* What it refuses. The checks are those of its event_init(), in that order. */
	int sampling_error; /* if that begins by refusing to sample */
	ppe_check *const *checks;

	int second_event_error; /* 0 if a group may hold several of its events */

	/* Groups. `role` is asked about the config of an event that is not generic. */
	unsigned int (*role)(const struct ppe_call *call, struct ppe_pmu *pmu, uint64_t config);
	unsigned int (*role_when_opened)(const struct ppe_opening *opening); /* more bits */
	const struct ppe_topdown *topdown; /* needed if a role is slots or a metric */

	/*
	 * Counters. `constrain` is given a demand for any general one, and leaves 0 for none. It
	 * is asked only about an event that is mapped and has passed the checks.
	 */
	struct ppe_hw_counters (*counters)(const struct ppe_opening *opening);
	void (*constrain)(const struct ppe_opening *opening,
			  struct ppe_event_constraint *constraint);

	/* What to tell someone whose machine lacks its PMU, or an event that only some of its PMUs
	 * list. */
	const char *if_absent;
	const char *(*why_absent)(
		const struct ppe_call *call); /* where that depends on the machine */
	const char *(*if_event_absent)(const char *name);
};

static inline unsigned int ppe_role_of(const struct ppe_call *call, const struct ppe_driver *driver,
				       struct ppe_pmu *pmu, uint32_t type, uint64_t config)
{
	return driver->role && !ppe_is_generic_type(type) ? driver->role(call, pmu, config) : 0;
}

static inline bool ppe_has_capability(const struct ppe_opening *opening,
				      enum ppe_capability capability)
{
	const struct ppe_driver *driver = opening->driver;

	return driver->capabilities & capability ||
	       (driver->capabilities_by_cpu && driver->capabilities_by_cpu(opening) & capability);
}

#endif
