/* A local search that takes one group away at a time. */
#ifndef PPE_PLAN_EJECT_H
#define PPE_PLAN_EJECT_H

#include "plan/bin.h"

/* `bins` hold the best packing, and are left in any state. */
void ppe_search_by_ejection(struct ppe_packer *packer, struct ppe_bin *bins);

#endif
