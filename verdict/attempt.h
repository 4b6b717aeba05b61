/* An attempt to open a group, and what the judge keeps from one attempt to the next. */
#ifndef PPE_VERDICT_ATTEMPT_H
#define PPE_VERDICT_ATTEMPT_H

#include "driver/driver.h"

struct ppe_event_constraints {
	struct ppe_event_constraint *items;
	size_t count, capacity;
};

/* Why a group gets no counters. */
struct ppe_schedule_failure {
	enum {
		PPE_TOO_MANY,
		PPE_BY_WATCHDOG,
		PPE_BY_ERRATUM,
		PPE_BY_PINNED,
		PPE_BY_EXCLUSIVE
	} cause;
	/* The rest is set unless the cause is PPE_BY_EXCLUSIVE. */
	struct ppe_hw_counters counters;
	struct ppe_event_constraints constraints;
	size_t first_own; /* the demands before it are the watchdog's and those of pinned groups */
	struct ppe_conflict conflict;
};

struct ppe_open_error {
	size_t member;
	const struct ppe_refusal *refusal;
	const struct ppe_schedule_failure *failure; /* or NULL */
	unsigned int assumptions; /* those that it depends on; 0 if it is certain */
};

struct ppe_open_errors {
	struct ppe_open_error *items;
	size_t count, capacity;
};

/* A pinned group that runs, and so keeps its counters. */
struct ppe_holder {
	const struct ppe_pmu *pmu;
	const struct ppe_cpuset *cpus;
	struct ppe_event_constraints constraints;
	bool exclusive;
};

struct ppe_attempt {
	struct ppe_assumptions assumptions;
	struct ppe_open_errors open_errors;
	struct ppe_in_use in_use; /* once this group is open too */
	struct ppe_pmu *hardware; /* NULL for a group of software events */
	struct ppe_event_constraints constraints;
};

static inline bool ppe_is_refused(const struct ppe_attempt *attempt)
{
	for (size_t i = 0; i < attempt->open_errors.count; i++)
		if (attempt->open_errors.items[i].refusal->error)
			return true;
	return false;
}

/* Set `call` and `target`, and zero the rest. It takes pinned groups first, as the kernel does. */
struct ppe_simulation {
	const struct ppe_call *call;
	struct ppe_target *target;
	struct ppe_in_use in_use;
	PPE_VECTOR(struct ppe_holder) holders;
	struct ppe_attempt latest;
};

#endif
