/* perf adds up the instances of an uncore PMU only if one pattern gave it them all. */
#ifndef PPE_PRINT_FAMILIES_H
#define PPE_PRINT_FAMILIES_H

#include "resolve/evlist.h"

/*
 * The job's events, but of groups that differ only in their instance and cover a whole family, just
 * the first. Its events are copies, marked PPE_EVENT_WHOLE_FAMILY.
 */
struct ppe_events ppe_fold_families(struct ppe_evlist *evlist);
/* As in smmuv3_pmcg_27ffe0202. */
bool ppe_family_has_hex_suffix(const struct ppe_call *call, const struct ppe_pmu *pmu);

#endif
