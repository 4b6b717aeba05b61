/* Which PMUs a written name stands for. */
#ifndef PPE_PMU_MATCH_H
#define PPE_PMU_MATCH_H

#include "pmu/pmu.h"

/* The name less its instance suffix if it has siblings, else all of it. */
const char *ppe_family_name(const struct ppe_call *call, const struct ppe_pmu *pmu);
bool ppe_pmu_matches(const struct ppe_call *call, struct ppe_pmu *pmu, const char *pattern);
/* Returns true if the name was a pattern, and false if it named one PMU or none. */
bool ppe_match_pmus(const struct ppe_call *call, const char *name, struct ppe_pmus *found);

#endif
