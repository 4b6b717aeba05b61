/*
 * Each PMU's own namespace: sysfs first, then the vendor table, then the provider. No lookup here
 * ever gives a generic event.
 */
#ifndef PPE_PMU_CATALOG_H
#define PPE_PMU_CATALOG_H

#include "pmu/owners.h"

const struct ppe_definition *ppe_find_on_pmu(const struct ppe_call *call, struct ppe_pmu *pmu,
					     const char *name);
/* What the vendor table has for the name, even if sysfs hides that. */
const struct ppe_definition *ppe_find_in_table(const struct ppe_call *call,
					       const struct ppe_pmu *pmu, const char *name);
/* In PMU order. */
void ppe_find_everywhere(const struct ppe_call *call, const char *name, struct ppe_matches *found);
/* Every event of the PMU, each name once. */
void ppe_pmu_events(const struct ppe_call *call, struct ppe_pmu *pmu, ppe_definitions *events);
/* The same without the provider's, for a loader, which holds the machine's lock. */
void ppe_pmu_unprovided_events(const struct ppe_call *call, struct ppe_pmu *pmu,
			       ppe_definitions *events);
/* NULL if it has none. */
const char *ppe_definition_summary(const struct ppe_call *call,
				   const struct ppe_definition *definition);

#endif
