/* Asks the perf core and the drivers about a group of attrs, in the kernel's order. It sees no
 * text. */
#ifndef PPE_VERDICT_JUDGE_H
#define PPE_VERDICT_JUDGE_H

#include "driver/driver.h"

struct ppe_objection {
	size_t member;
	const struct ppe_refusal *refusal;
};

struct ppe_demands {
	struct ppe_demand *items;
	size_t count, capacity;
};

/* Whether the members before the first one that is refused have counters enough. */
struct ppe_fit {
	enum { PPE_FITS, PPE_DOES_NOT_FIT, PPE_FITS_WITHOUT_WATCHDOG } outcome;
	/* The rest is set unless it fits. */
	struct ppe_hw_counters counters;
	struct ppe_demands demands;
	struct ppe_conflict conflict;
};

/* Set `call` and `target`, and zero the rest. It takes groups in the order that they are opened. */
struct ppe_judge {
	const struct ppe_call *call;
	struct ppe_target target;
	size_t breakpoints;

	/* Of the latest group. A member has at most one objection with an errno, and that is its
	 * last. */
	PPE_VECTOR(struct ppe_objection) objections;
	struct ppe_fit fit;
};

void ppe_judge_group(struct ppe_judge *judge, const struct ppe_member *members, size_t count);

#endif
