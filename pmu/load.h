/* Reads a PMU's type, kind and CPUs, and finds PMUs by type. */
#ifndef PPE_PMU_LOAD_H
#define PPE_PMU_LOAD_H

#include "pmu/pmu.h"

void ppe_pmu_load(const struct ppe_call *call, struct ppe_pmu *pmu);
/* Loaded, or NULL. */
struct ppe_pmu *ppe_pmu_of_type(const struct ppe_call *call, uint32_t type);
/* The PMU that takes a raw or generic event which names none. It is loaded. */
struct ppe_pmu *ppe_default_core(const struct ppe_call *call);

#endif
