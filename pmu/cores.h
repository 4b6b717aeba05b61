/* A machine's core PMUs, and the CPUs that they cover. */
#ifndef PPE_PMU_CORES_H
#define PPE_PMU_CORES_H

#include "pmu/pmu.h"

/* Does not load the PMU. */
bool ppe_pmu_is_core(const struct ppe_call *call, const struct ppe_pmu *pmu);
/* In name order. */
const struct ppe_pmus *ppe_core_pmus(const struct ppe_call *call);
/* Those whose folders cannot be read. */
const struct ppe_pmus *ppe_pmus_that_may_be_cores(const struct ppe_call *call);
/* The PMUs that generic and raw events go to: the core PMUs, or one that is absent. */
struct ppe_pmus ppe_generic_pmus(const struct ppe_call *call);
const struct ppe_cpuset *ppe_online_cpus(const struct ppe_call *call);

#endif
