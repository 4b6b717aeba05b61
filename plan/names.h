/* Gives each event of a plan a name of its own, which stock perf can take and prints unchanged. */
#ifndef PPE_PLAN_NAMES_H
#define PPE_PLAN_NAMES_H

#include "plan/plan.h"

struct ppe_namer {
	const struct ppe_call *call;

	struct ppe_map
		contexts;    /* by written event: the first that has it, and whether another has */
	struct ppe_map uses; /* by name */
};

struct ppe_namer ppe_start_naming(const struct ppe_plan *plan);
/* Adds a `name=` term, unless perf would ignore it. `written` is the event's own copy. */
void ppe_give_name(struct ppe_namer *namer, const struct ppe_event *event,
		   struct ppe_written_event *written);

#endif
