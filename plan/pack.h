/*
 * Packs bundles of items into as few groups as it can. A bundle stays whole, and bundles in one
 * group share the items that they have in common.
 */
#ifndef PPE_PLAN_PACK_H
#define PPE_PLAN_PACK_H

#include "plan/problem.h"

struct ppe_packing ppe_pack(struct ppe_arena *arena, const struct ppe_pack_problem *problem);

#endif
