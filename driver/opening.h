/* One call of perf_event_open, as the kernel sees it. */
#ifndef PPE_DRIVER_OPENING_H
#define PPE_DRIVER_OPENING_H

#include "base/attr.h"
#include "pmu/pmu.h"

/* An event of a group. It may come from an event string, from a log or from a program. */
struct ppe_member {
	struct ppe_attr attr;
	struct ppe_pmu *pmu; /* loaded */
	const struct ppe_cpuset *cpus;
	const char *tracepoint; /* tracefs's SYSTEM:NAME for the id in `config`, if that is known */
	bool seeks_precision;	/* the caller will take the highest precise_ip that opens */
};

/* What a group is opened for, and by whom. */
struct ppe_target {
	bool system_wide;	 /* and not a task */
	bool checks_permissions; /* the calling thread will open it, on the live machine */
	bool capabilities_read;
	unsigned int capabilities; /* enum ppe_privilege; see ppe_has_privilege() */
};

struct ppe_opening {
	const struct ppe_call *call;
	struct ppe_target *target;
	const struct ppe_driver *driver;
	const struct ppe_member *member;
	const struct ppe_attr *attr; /* the member's */
	struct ppe_pmu *pmu;	     /* the member's */
	unsigned int role;	     /* enum ppe_role */

	/* The group so far. A refused member counts too, so that each mistake is found once. */
	struct ppe_siblings {
		const struct ppe_member *leader; /* NULL if this event leads */
		const struct ppe_driver *leader_driver;
		unsigned int leader_role;
		unsigned int roles; /* of all of them */
		struct ppe_pmu *hardware, *tracer;
	} siblings;

	size_t breakpoints; /* that are open already, in any group, on all CPUs */
};

#endif
