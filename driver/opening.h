/* One call of perf_event_open, as the kernel sees it. */
#ifndef PPE_DRIVER_OPENING_H
#define PPE_DRIVER_OPENING_H

#include "base/attr.h"
#include "pmu/pmu.h"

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

/* What a group is opened for, and by whom. */
struct ppe_target {
	bool system_wide;	 /* and not a task */
	bool task_only;		 /* even an event that cannot follow a task is opened for one */
	bool checks_permissions; /* the calling thread will open it, on the live machine */
	bool capabilities_read;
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
};

/* What the groups that are open already keep from later ones, running or not. */
struct ppe_in_use {
	size_t breakpoints; /* on all CPUs; those of this group too */
	unsigned int roles;
	const struct ppe_pmu *aux_pmu; /* the latest group's first, or NULL */
	const struct ppe_cpuset *traced_cpus;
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
		const struct ppe_member *forwarded; /* the one that brought `hardware`, if it was */
	} siblings;

	struct ppe_in_use in_use;
};

/* Whether another PMU's driver has passed the event on to this one. */
static inline bool ppe_is_forwarded(const struct ppe_opening *opening)
{
	return opening->pmu != opening->group[opening->index].pmu;
}

#endif
