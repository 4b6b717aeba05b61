/* Finds the fewest groups for a handful of bundles, by trying every subset of them. */
#ifndef PPE_PLAN_EXACT_H
#define PPE_PLAN_EXACT_H

#include "plan/bin.h"

/* The work grows as 3 to this power. */
enum { PPE_MOST_PACKED_EXACTLY = 13 };

/* Afterwards the best packing meets its lower bound. */
void ppe_pack_exactly(struct ppe_packer *packer);

#endif
