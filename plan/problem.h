/* What the packer is given and what it gives. This is arithmetic: the caller says what fits. */
#ifndef PPE_PLAN_PROBLEM_H
#define PPE_PLAN_PROBLEM_H

#include "base/vector.h"

/* In ascending order. */
struct ppe_event_set {
	uint32_t *items;
	size_t count, capacity;
};

struct ppe_event_sets {
	struct ppe_event_set *items;
	size_t count, capacity;
};

struct ppe_event_size {
	uint16_t load;	 /* of the capacity */
	uint16_t weight; /* how hard it is to place; the hardest bundles go first */
};

typedef bool ppe_fit_test(void *context, const uint32_t *events, size_t count);

struct ppe_pack_problem {
	struct ppe_event_sets sets; /* each is taken to fit alone */
	size_t event_count;
	const struct ppe_event_size *sizes; /* by item */
	size_t capacity;		    /* `fits` is not asked about a greater load */
	ppe_fit_test *fits;		    /* NULL if no two bundles may be joined */
	void *context;
	size_t lower_bound; /* what the caller knows of it */
	size_t effort;	    /* about how many groups may be tried. It alone ends a search. */
};

/* Groups are numbered in the order of their first bundles. */
struct ppe_packing {
	size_t *group_of; /* by bundle */
	size_t group_count;
	size_t lower_bound; /* no packing has fewer groups */
};

/* Adds the items that `into` lacks. */
void ppe_event_set_add(struct ppe_arena *arena, struct ppe_event_set *into,
		       const struct ppe_event_set *more);

#endif
