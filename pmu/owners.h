/* The PMUs that have an event of some name, each with its own definition. */
#ifndef PPE_PMU_OWNERS_H
#define PPE_PMU_OWNERS_H

#include "pmu/definition.h"
#include "pmu/pmu.h"

struct ppe_match {
	struct ppe_pmu *pmu;
	const struct ppe_definition *definition;
};

struct ppe_matches {
	struct ppe_match *items;
	size_t count, capacity;
};

/* Keeps the list in PMU order. A PMU that is in it already has the name from a better source. */
void ppe_add_match(const struct ppe_call *call, struct ppe_matches *found, struct ppe_match match);
void ppe_add_matches(const struct ppe_call *call, struct ppe_matches *found,
		     const struct ppe_matches *more);

#endif
