/* What a name that stands before any slash or colon means. */
#ifndef PPE_RESOLVE_BARE_NAME_H
#define PPE_RESOLVE_BARE_NAME_H

#include "pmu/owners.h"

/* On every PMU that has it, in PMU order. */
void ppe_find_bare_name(const struct ppe_call *call, const char *name, struct ppe_matches *found);
/* Whether it is an event of some PMU, or a raw code. */
bool ppe_is_known_name(const struct ppe_call *call, const char *name);

#endif
