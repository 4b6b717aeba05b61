/* A group while it is being filled, and what the searches share. */
#ifndef PPE_PLAN_BIN_H
#define PPE_PLAN_BIN_H

#include "base/map.h"
#include "plan/problem.h"

struct ppe_bin {
	struct ppe_event_set events;
	PPE_VECTOR(uint32_t) sets;
	size_t load;
};

struct ppe_packer {
	struct ppe_arena *arena;
	const struct ppe_pack_problem *problem;
	struct ppe_event_sets sets; /* none is part of another, and the heaviest is first */
	struct ppe_packing best;    /* of those */
	size_t trials;

	uint32_t *joined;	/* room for every item */
	struct ppe_map answers; /* of `fits`, by the items that it was given */
};

enum { PPE_DOES_NOT_FIT = -1 };

/* How many items the bin would gain with the bundle, or PPE_DOES_NOT_FIT. */
int ppe_try_set(struct ppe_packer *packer, const struct ppe_bin *bin, uint32_t set);
void ppe_put_set(struct ppe_packer *packer, struct ppe_bin *bin, uint32_t set);
/* The bin that takes the bundle with the fewest new items, or NULL. */
struct ppe_bin *ppe_closest_bin(struct ppe_packer *packer, struct ppe_bin *bins, size_t count,
				uint32_t set);
/* Makes these bins the best packing. */
void ppe_keep_bins(struct ppe_packer *packer, const struct ppe_bin *bins, size_t count);

static inline void ppe_empty_bin(struct ppe_bin *bin)
{
	bin->events.count = bin->sets.count = bin->load = 0;
}

#endif
