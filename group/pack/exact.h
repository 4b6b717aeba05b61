/* Finds the fewest groups for a handful of bundles, by trying every subset of them. */
#ifndef PPE_GROUP_PACK_EXACT_H
#define PPE_GROUP_PACK_EXACT_H

#include "group/pack/bin.h"

/* The work grows as 3 to this power. */
enum { PPE_MOST_PACKED_EXACTLY = 13 };

/* Afterwards the best packing meets its lower bound. */
void ppe_pack_exactly(struct ppe_packer *packer);

#endif
