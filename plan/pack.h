/* Packs sets of events into few groups. It knows no machine: the caller says what fits. */
#ifndef PPE_PLAN_PACK_H
#define PPE_PLAN_PACK_H

#include "base/arena.h"

/* ---- pack.c ---- */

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
	uint16_t weight; /* how hard it is to place; the hardest sets go first */
};

typedef bool ppe_fit_test(void *context, const uint32_t *events, size_t count);

struct ppe_pack_problem {
	struct ppe_event_sets sets; /* each is taken to fit alone */
	size_t event_count;
	const struct ppe_event_size *sizes; /* by event */
	size_t capacity;		    /* `fits` is not asked about a greater load */
	ppe_fit_test *fits;		    /* NULL if no two sets may be joined */
	void *context;
	size_t lower_bound; /* what the caller knows of it */
	size_t effort;	    /* about how many groups may be tried. It alone ends a search. */
};

/* Groups are numbered in the order of their first sets. */
struct ppe_packing {
	size_t *group_of; /* by set */
	size_t group_count;
	size_t lower_bound; /* no packing has fewer groups */
};

/* Adds the events that `into` lacks. */
void ppe_event_set_add(struct ppe_arena *arena, struct ppe_event_set *into,
		       const struct ppe_event_set *more);

struct ppe_bin {
	struct ppe_event_set events;
	PPE_VECTOR(uint32_t) sets;
	size_t load;
};

static inline void ppe_empty_bin(struct ppe_bin *bin)
{
	bin->events.count = bin->sets.count = bin->load = 0;
}

/* The most sets that are packed exactly. The work grows as 3 to this power. */
enum { PPE_MOST_PACKED_EXACTLY = 13 };

/* A set stays whole, and the sets in one group share the events that they have in common. */
struct ppe_packing ppe_pack(struct ppe_arena *arena, const struct ppe_pack_problem *problem);

#endif
