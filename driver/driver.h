/* What the kernel does with an attr: the table of a driver's operations, and what its rules use. */
#ifndef PPE_DRIVER_DRIVER_H
#define PPE_DRIVER_DRIVER_H

#include "base/codes.h"
#include "driver/core/assign.h"
#include "pmu/events.h"
#include "sysfs/capture.h"

/* The arguments of perf_event_open that say where to count. */
struct ppe_arguments {
	int pid, cpu;
	uint64_t flags;
	bool joins_member; /* group_fd is that of a member, and not of the leader */
};

static inline bool ppe_is_for_task(const struct ppe_arguments *arguments)
{
	return arguments->pid != -1 && !(arguments->flags & PPE_FLAG_PID_CGROUP);
}

/* An event of a group. It may come from an event string, from a log or from a program. */
struct ppe_member {
	struct ppe_attr attr;
	struct ppe_pmu *pmu; /* loaded */
	const struct ppe_cpuset *cpus;
	const struct ppe_arguments *arguments; /* NULL unless the call is known as it was made */
	const char *tracepoint; /* tracefs's SYSTEM:NAME for the id in `config`, if that is known */
	bool seeks_precision;	/* the caller will take the highest precise_ip that opens */
	bool sample_type_is_final; /* the caller will add nothing to it */
	bool attr_is_whole;	   /* nor to any other field */
};

/* Whose permissions count. */
enum ppe_opener {
	PPE_ANYONE,	      /* permissions are left out */
	PPE_CALLER,	      /* the calling thread, on the live machine */
	PPE_CALLER_WITH_SUDO, /* the same, with the capabilities of its bounding set */
	PPE_UNPRIVILEGED,     /* whoever was denied in a log */
};

/* What a group is opened for, and by whom. */
struct ppe_target {
	bool system_wide;      /* and not a task */
	bool task_only;	       /* even an event that cannot follow a task is opened for one */
	bool disables_leaders; /* with no enable_on_exec, as perf does for CPUs or a running task */
	enum ppe_opener opener;
	int process; /* the task, if it is one that runs already; else 0 */
	int error;   /* that the call did fail with, or 0 */

	/* These are read when they are first needed. */
	const struct ppe_confinement *confinement;
	unsigned int capabilities; /* enum ppe_privilege; see ppe_has_privilege() */
};

enum ppe_mapping {
	PPE_MAPPED,
	PPE_MAPPED_SOMEHOW, /* or perhaps not at all: the machine does not tell */
	PPE_UNMAPPED,
	PPE_MEANINGLESS, /* the driver says that there can be no such thing */
};

/* An event in the PMU's own terms: a generic one as the driver maps it, any other as it is. */
struct ppe_raw_event {
	enum ppe_mapping mapping; /* the rest is set if this is PPE_MAPPED */
	uint64_t config, config1;
};

/* Masks of enum ppe_assumption. */
struct ppe_assumptions {
	unsigned int consulted, assumed;
	bool measures; /* on the live machine, what can be measured is not assumed */
};

/* Copies of a ppe_in_use share this list, so it grows at its head. A PMU's first node holds. */
struct ppe_aux_use {
	const struct ppe_pmu *pmu;
	const struct ppe_cpuset *cpus; /* of all its open events */
	const struct ppe_aux_use *next;
};

/* What the groups that are open already keep from later ones, running or not. */
struct ppe_in_use {
	size_t breakpoints; /* on all CPUs; those of this group too */
	unsigned int roles;
	const struct ppe_aux_use *aux_pmus;
};

struct ppe_opening {
	const struct ppe_call *call;
	struct ppe_target *target;
	struct ppe_assumptions *assumptions;

	/* The group, as it was asked for. */
	const struct ppe_member *group;
	size_t group_size, index;

	/* The member being opened, once it has reached the PMU that takes it. */
	const struct ppe_member *member;
	const struct ppe_attr *attr; /* the member's */
	struct ppe_pmu *pmu;	     /* the member's */
	const struct ppe_driver *driver;
	struct ppe_raw_event raw;
	unsigned int role; /* enum ppe_role */

	/* The members before it. A refused one counts too, so that each mistake is found once. */
	struct ppe_siblings {
		const struct ppe_member *leader; /* NULL if this event leads */
		const struct ppe_driver *leader_driver;
		unsigned int leader_role;
		unsigned int roles; /* of all of them */
		struct ppe_pmu *hardware, *aux_pmu;
		const struct ppe_member
			*forwarded; /* what brought `hardware`, if it was forwarded */
	} siblings;

	struct ppe_in_use in_use;
};

/* Whether another PMU's driver has passed the event on to this one. */
static inline bool ppe_is_forwarded(const struct ppe_opening *opening)
{
	return opening->pmu != opening->group[opening->index].pmu;
}

/* ---- refusal.c ---- */

/*
 * What a machine's files may leave open. A rule that depends on such a fact calls ppe_assume(), and
 * driver/core/simulate.c tries each answer. Only what holds under all of them is a warning.
 */
enum ppe_assumption {
	PPE_ASSUMPTION_LINUX_7_3 = 1 << 0,
	PPE_ASSUMPTION_SMT_OFF_IN_FIRMWARE = 1 << 1,
	PPE_ASSUMPTION_CPU_FEATURE = 1 << 2,
	PPE_ASSUMPTION_KERNEL_AT_EL2 = 1 << 3,
	PPE_ASSUMPTION_SAMPLES_DATA_SOURCES = 1 << 4,
	PPE_ASSUMPTION_FEWEST_COUNTERS = 1 << 5,
	PPE_ASSUMPTION_MOST_COUNTERS = 1 << 6,
	PPE_ASSUMPTION_HIDDEN_FROM_GUEST = 1 << 7,
	/* Each of these says that the kernel is not as its version suggests. */
	PPE_ASSUMPTION_LINUX_6_1 = 1 << 8,
	PPE_ASSUMPTION_LINUX_6_12 = 1 << 9,
	PPE_ASSUMPTION_BACKPORT = 1 << 10,

	PPE_ASSUMPTIONS_OF_COUNTERS = PPE_ASSUMPTION_FEWEST_COUNTERS | PPE_ASSUMPTION_MOST_COUNTERS,
	PPE_ASSUMPTIONS_OF_KERNEL = PPE_ASSUMPTION_LINUX_6_1 | PPE_ASSUMPTION_LINUX_6_12 |
				    PPE_ASSUMPTION_LINUX_7_3 | PPE_ASSUMPTION_BACKPORT,
};

bool ppe_assume(const struct ppe_opening *opening, enum ppe_assumption assumption);
/*
 * Whether the kernel does as `series` does, where the lab's kernel before that one did otherwise.
 * This is an assumption for a kernel between the two, an unknown one, or one with backports.
 */
bool ppe_follows(const struct ppe_opening *opening, enum ppe_linux series);
/* Whether it has what this version brought. It is an assumption for the last two of those. */
bool ppe_has_linux(const struct ppe_opening *opening, int major, int minor);
/* "whether ..., and whether ..." */
const char *ppe_word_assumptions(struct ppe_arena *arena, unsigned int assumptions);

/* Causes whose wording depends on how the event was asked for, and so is left to the caller. */
enum ppe_cause {
	PPE_CAUSE_STATED, /* `reason` is the whole sentence */
	PPE_CAUSE_NO_CORE_PMU,
	PPE_CAUSE_UNMAPPED, /* or meaningless, if the errno is EINVAL */
	PPE_CAUSE_EXCLUDES, /* those in `excludes`; `reason` is a condition, or NULL */
	PPE_CAUSE_PRECISE_BUT_COUNTING,
	PPE_CAUSE_METRIC_WITHOUT_SLOTS,
	PPE_CAUSE_SECOND_PMU,
	PPE_CAUSE_MEMBER_PINNED,
};

/* The change that would get the event past a refusal. */
enum ppe_remedy_kind {
	PPE_NO_REMEDY,
	PPE_CLEAR_EXCLUDES, /* those in `value` */
	PPE_SET_EXCLUDES,   /* those in `value` */
	PPE_SET_PRECISE_IP, /* to `value`, or as little below it as works */
	PPE_WATCH_WRITES,   /* add them to bp_type */
	PPE_UNPIN,	    /* clear `pinned` and `exclusive` */
	PPE_REGROUP,
	PPE_ADD_SIBLING, /* open the PMU's `event` before it, in its group */
	PPE_SET_FIELD,	 /* `field`, to `value` */
	PPE_USE_EVENT,	 /* count instead the first of `events` that the PMU has */
};

struct ppe_remedy {
	enum ppe_remedy_kind kind;
	enum ppe_attr_field_id field;
	uint64_t value;
	const char *event;
	const char *const *events; /* ends with NULL */
	size_t member;		   /* to change, counted from 1; 0 for the refused one */
};

struct ppe_refusal {
	int error; /* the errno, or 0 if it opens and does not count what it seems to */
	enum ppe_code code;
	bool of_any_event;   /* the kernel would refuse every event for this cause */
	bool is_unavoidable; /* the caller has no other way to open it, so this is only a note */
	enum ppe_cause cause;
	const char *reason, *help; /* about the kernel and the machine, never about anyone's text */
	unsigned int excludes;
	const struct ppe_pmu *pmu, *other_pmu;
	struct ppe_remedy remedy;
};

/* One of the kernel's checks. Returns NULL if the event passes it. */
typedef struct ppe_refusal *ppe_check(const struct ppe_opening *opening);

struct ppe_refusal *ppe_refuse(const struct ppe_opening *opening, enum ppe_code code, int error,
			       const char *format, ...) PPE_PRINTF(4, 5);
struct ppe_refusal *ppe_refuse_for(const struct ppe_opening *opening, enum ppe_code code, int error,
				   enum ppe_cause cause);
/* Returns `refusal`. */
struct ppe_refusal *ppe_with_remedy(struct ppe_refusal *refusal, enum ppe_remedy_kind kind,
				    unsigned int value);
struct ppe_refusal *ppe_with_field(struct ppe_refusal *refusal, enum ppe_attr_field_id field,
				   uint64_t value);
/* NULL unless the attr sets one of these exclude bits. */
struct ppe_refusal *ppe_refuse_excludes(const struct ppe_opening *opening, unsigned int excludes,
					int error);
/* For a PMU that keeps no record of branches. */
struct ppe_refusal *ppe_refuse_branch_stack(const struct ppe_opening *opening, int error);
struct ppe_refusal *ppe_check_no_branch_stack(const struct ppe_opening *opening);
/* For an event that opens and stays 0. `why` ends the sentence. */
struct ppe_refusal *ppe_counts_nothing(const struct ppe_opening *opening, const char *why);
/* The same, if the attr excludes the kernel. */
struct ppe_refusal *ppe_needs_kernel_mode(const struct ppe_opening *opening, const char *why);
/* NULL unless the attr sets one of these exclude bits, which `what` pays no heed to. */
struct ppe_refusal *ppe_ignores_excludes(const struct ppe_opening *opening, unsigned int excludes,
					 const char *what);
/* For a PMU that counts in user mode and in the kernel, and nowhere else. */
struct ppe_refusal *ppe_check_some_level(const struct ppe_opening *opening);

/*
 * What one of the kernel's PMU drivers does, as a table of operations. Each driver is a file that
 * defines one of these, and a line in drivers.def. Any member may be left out but `kind`.
 *
 * A false alarm is worse than silence: where the machine does not tell, a check calls ppe_assume().
 */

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
	PPE_CAP_NO_TASK = 1 << 10, /* it cannot follow a task, and has no cpumask to tell perf so */
	PPE_CAP_SKIPS_DISABLED = 1 << 11, /* when it checks whether a group fits */
};

enum { PPE_TOPDOWN_METRICS = 8, PPE_MOST_HIDEABLE = 32 };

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

/* The CPUs whose events have like names and meanings. */
enum ppe_cpu_family {
	PPE_FAMILY_OTHER = 1 << 0,
	PPE_FAMILY_INTEL = 1 << 1,
	PPE_FAMILY_INTEL_WITHOUT_L3 = 1 << 2,
	PPE_FAMILY_ZEN = 1 << 3,
	PPE_FAMILY_AMD_BEFORE_ZEN = 1 << 4,
	PPE_FAMILY_ARM = 1 << 5,
	PPE_FAMILY_APPLE = 1 << 6,

	/* Their drivers map the generic events of the last level to the L2. */
	PPE_FAMILIES_ENDING_AT_L2 = PPE_FAMILY_INTEL_WITHOUT_L3 | PPE_FAMILY_AMD_BEFORE_ZEN,
};

/* A formula of general events, which metrics use in place of the event `name`. */
struct ppe_substitute {
	const char *name, *formula;
};

struct ppe_topdown {
	uint64_t slots_config;
	const struct ppe_definition *(*slots)(const struct ppe_call *call, struct ppe_pmu *pmu);
	/*
	 * Clears the bits of `config` that an event of this role may set, which leaves the
	 * forbidden ones.
	 */
	void (*keep_forbidden)(const struct ppe_call *call, struct ppe_pmu *pmu, unsigned int role,
			       uint64_t config[PPE_CONFIG_WORDS]);
	/* Whether the PMU has a field for AnyThread that does not work, or in a guest may not. */
	bool (*lacks_any_thread)(const struct ppe_call *call, struct ppe_pmu *pmu);
	/* For a PMU without slots, if it has the event of the first. They end with an empty one. */
	const struct ppe_substitute *substitutes;
};

/* The raw events that find a core PMU's counters. */
struct ppe_probe {
	uint64_t general;     /* it may take any general counter, and no fixed one */
	uint64_t fixed[8][2]; /* by number: those that may take that counter, or 0 */
	/* Fills in those that need something which a hypervisor may hide, and returns how many. */
	size_t (*hideable)(const struct ppe_call *call, struct ppe_pmu *pmu,
			   uint64_t configs[PPE_MOST_HIDEABLE]);
	/* Whether this errno, or 0, says of such an event that what it needs is hidden. */
	bool (*says_hidden)(uint64_t config, int error);
};

struct ppe_driver {
	/*
	 * Which PMUs it claims. `names` are globs; `claims` is asked about a PMU that no driver
	 * names.
	 */
	const char *const *names;
	bool (*claims)(const struct ppe_call *call, struct ppe_pmu *pmu);
	enum ppe_pmu_kind kind;
	enum ppe_arch arch;	   /* if its PMUs give the architecture away */
	unsigned int capabilities; /* enum ppe_capability */
	unsigned int (*capabilities_by_cpu)(const struct ppe_opening *opening);
	/*
	 * For a core driver: the CPUs' vendor, and whether a CPU identity is of one of that
	 * vendor's.
	 */
	const char *vendor;
	bool (*drives_cpuid)(const char *cpuid);
	/* The identity under which the vendor table has its events, where that is not the CPU's. */
	const char *(*cpuid)(const struct ppe_call *call);
	/* The vendor table's name for the CPU's core, or NULL if the kernel does not know it. */
	const char *(*table_model)(const struct ppe_call *call);
	/* False if the driver's rules are modelled, but not its tables for this CPU. */
	bool (*has_tables)(const struct ppe_call *call, struct ppe_pmu *pmu);

	/* The defaults of the driver's events. */
	uint64_t (*default_config)(const struct ppe_call *call, struct ppe_pmu *pmu);
	unsigned int default_excludes;
	uint64_t default_period; /* 0 to sample by frequency */
	uint64_t (*default_bp_len)(const struct ppe_call *call, unsigned int bp_type);
	uint64_t ignored_config; /* bits that make no difference to it */
	/*
	 * Other PMUs whose codes people write as raw codes, which the kernel then gives to this
	 * driver.
	 */
	const char *const *raw_lookalikes;

	/* Generic events. `config` has no extended type, and is in range. */
	struct ppe_raw_event (*map_generic)(const struct ppe_opening *opening, uint32_t type,
					    uint64_t config);
	const struct ppe_generic_alias *aliases; /* ends with an empty one */
	/* Which rows of quantities.def are for the PMU. */
	enum ppe_cpu_family (*family)(const struct ppe_call *call, struct ppe_pmu *pmu);
	/* Names the kernels that lack the extended type, if this is one of them. Else NULL. */
	const char *(*lacks_extended_type)(const struct ppe_call *call);

	/* The PMU that takes the event in its place, or NULL. It changes `attr` to suit. */
	struct ppe_pmu *(*forward)(const struct ppe_opening *opening, struct ppe_attr *attr);

	/* What the driver refuses. `checks` are those of its event_init(), in that order. */
	int sampling_error; /* the errno, if event_init() begins by refusing to sample */
	ppe_check *const *checks;

	int second_event_error; /* 0 if a group may hold several of its events */

	/* Groups. `role` is asked about the config of an event that is not generic. */
	unsigned int (*role)(const struct ppe_call *call, struct ppe_pmu *pmu, uint64_t config);
	unsigned int (*role_when_opened)(const struct ppe_opening *opening); /* more bits */
	const struct ppe_topdown *topdown; /* needed if a role is slots or a metric */

	/*
	 * Counters. `counters` gives what the CPU's model says, and sets `most` if that is only an
	 * upper bound; rules ask ppe_counters_of(). `constrain` is given a constraint that allows
	 * any general counter, and sets its `counters` to 0 if the event takes none. It is asked
	 * only about an event that is mapped and has passed the checks.
	 */
	struct ppe_hw_counters (*counters)(const struct ppe_opening *opening);
	void (*constrain)(const struct ppe_opening *opening,
			  struct ppe_event_constraint *constraint);
	const struct ppe_probe *probe;

	/*
	 * What to tell someone whose machine lacks its PMU, or an event that only some of its PMUs
	 * list.
	 */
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

/* ---- generic.c ---- */

/*
 * The PMU's sysfs event that has one of the generic event's names or aliases, or NULL. `aliases`
 * may be NULL.
 */
struct ppe_sysfs_event *ppe_find_equivalent(const struct ppe_call *call, struct ppe_pmu *pmu,
					    const struct ppe_definition *generic,
					    const struct ppe_generic_alias *aliases);
/* For a driver that lists an equivalent in sysfs exactly when it maps the generic event. */
struct ppe_raw_event ppe_map_as_listed(const struct ppe_opening *opening, uint32_t type,
				       uint64_t config, const struct ppe_generic_alias *aliases);
/* The event being opened in the PMU's own terms: a generic one as the driver maps it. */
struct ppe_raw_event ppe_raw_event_of(const struct ppe_opening *opening);
struct ppe_refusal *ppe_check_generic(const struct ppe_opening *opening);

/* ---- registry.c ---- */

/* Loads the PMU. One that no driver claims gets a driver that refuses next to nothing. */
const struct ppe_driver *ppe_driver_of(const struct ppe_call *call, struct ppe_pmu *pmu);
/* The driver whose PMUs have such names, whether or not the machine has one. Else NULL. */
const struct ppe_driver *ppe_driver_for_name(const char *name);
/* In the order of drivers.def, and then of system.c. NULL past the last. */
const struct ppe_driver *ppe_driver_at(size_t index);

/* Whether the lab has run the driver with its tables for this PMU. If not, we may lack rules. */
bool ppe_is_fully_modelled(const struct ppe_call *call, struct ppe_pmu *pmu);

/* The PMU's sysfs event under any name that some driver has for the generic one, or NULL. */
const char *ppe_own_equivalent(const struct ppe_call *call, struct ppe_pmu *pmu,
			       const struct ppe_definition *generic);
/* If the name is of an event that only some core PMUs list, says which. Else NULL. */
const char *ppe_if_event_absent(const char *name);
/* Names the kernels that cannot tie a generic event to this core PMU, if this is one. Else NULL. */
const char *ppe_lacks_extended_type(const struct ppe_call *call, struct ppe_pmu *pmu);

/* What a machine needs from the drivers to sort its PMUs. */
extern const struct ppe_driver_facts ppe_driver_facts;

/* The `vendor` of the core driver for this CPU, or NULL if none says. */
const char *ppe_vendor_of_cpuid(const char *cpuid);

/* ---- system.c ---- */

/* NULL past the last. */
const struct ppe_driver *ppe_system_driver_at(size_t index);

/* ---- core/counters.c ---- */

/* What is known of a PMU beyond its CPU's model. A source is PPE_FACT_ASSUMED if nothing is. */
struct ppe_found {
	enum ppe_fact_source general_source, fixed_source, hidden_source;
	unsigned int general;
	uint64_t fixed;		     /* a mask, from bit 0 */
	PPE_VECTOR(uint64_t) hidden; /* those of `hideable` for which that is so */
};

/* From the caller, a boot log or a capture. With `measures`, also from the live kernel. */
const struct ppe_found *ppe_found_on(const struct ppe_call *call, struct ppe_pmu *pmu,
				     bool measures);
/* The driver's `counters`, corrected by what is found, or else as the scenario assumes them. */
struct ppe_hw_counters ppe_counters_of(const struct ppe_opening *opening);
/* The same, as they usually are. It measures them if it can. */
struct ppe_hw_counters ppe_usual_counters(const struct ppe_call *call, struct ppe_pmu *pmu);
/* Whether a hypervisor hides what this one of the probe's `hideable` events needs. */
bool ppe_is_hidden(const struct ppe_opening *opening, uint64_t config);
bool ppe_is_found_hidden(const struct ppe_found *found, uint64_t config);
/* Adds what was measured of the PMU, now or for an earlier capture. */
void ppe_capture_counters(const struct ppe_call *call, struct ppe_pmu *pmu,
			  struct ppe_capture *capture);

/* ---- core/confinement.c ---- */

enum ppe_privilege {
	PPE_SYS_ADMIN = 1 << 0,
	PPE_PERFMON = 1 << 1, /* CAP_SYS_ADMIN gives this too */
	PPE_IPC_LOCK = 1 << 2,
	PPE_SYS_RESOURCE = 1 << 3,
};

/* An errno here is 0 if the kernel lets the calling thread through. */
struct ppe_confinement {
	unsigned int capabilities; /* that the thread had */
	bool in_user_namespace, has_filter, filter_kills;
	int call_errors[2]; /* whatever the attr: for a task, and for a whole CPU */
	int user_error, kernel_error, callchain_error;
	int cpu_error; /* for a whole CPU, on a kernel that checks that before it finds the PMU */
};

/* A mask of enum ppe_privilege, which may hold only in a user namespace. */
unsigned int ppe_read_capabilities(bool with_sudo);
/* Unless a call `has_failed`, the kernel is not asked where nothing is seen that could refuse. */
const struct ppe_confinement *ppe_read_confinement(const struct ppe_call *call, bool has_failed);
bool ppe_selinux_enforces(const struct ppe_call *call);
/* True also if there is no such process. */
bool ppe_may_inspect(struct ppe_arena *arena, int process);

/* ---- core/permission.c ---- */

/* Whether the live machine's seccomp filter would kill this process for a perf_event_open. */
bool ppe_filter_kills(const struct ppe_call *call);

/* These four let PPE_ANYONE through. */
bool ppe_has_privilege(const struct ppe_opening *opening, enum ppe_privilege privilege);
bool ppe_may_count_kernel(const struct ppe_opening *opening);
struct ppe_refusal *ppe_require_privilege(const struct ppe_opening *opening,
					  enum ppe_privilege privilege, int error,
					  const char *reason);
/* perf_allow_kernel() for an `allowed` of 1, perf_allow_cpu() for 0, _tracepoint() for -1. */
struct ppe_refusal *ppe_require_level(const struct ppe_opening *opening, int allowed,
				      const char *what);

/* These three are for a target that has another `opener`. */
struct ppe_refusal *ppe_check_filter_of_calls(const struct ppe_opening *opening);
struct ppe_refusal *ppe_check_paranoid(const struct ppe_opening *opening);
struct ppe_refusal *ppe_check_target_permission(const struct ppe_opening *opening);

uint64_t ppe_page_size(const struct ppe_call *call);
/*
 * For buffers of so many `pages` of data each. The remedy's `value` is the most that would fit.
 * The limits of PPE_UNPRIVILEGED are not known, so for that this words a refusal that did happen.
 */
struct ppe_refusal *ppe_check_ring_buffers(const struct ppe_call *call, struct ppe_target *target,
					   uint64_t pages, size_t buffers);
struct ppe_refusal *ppe_check_descriptors(const struct ppe_call *call, struct ppe_target *target,
					  uint64_t descriptors);
/* The fix for the usual cause of this errno, where no rule gives a cause. May be NULL. */
const char *ppe_usual_permission_fix(int error);

#endif
