/* Which kind of core a PMU belongs to. The data is in models/. */
#ifndef PPE_DRIVER_INTEL_MODEL_H
#define PPE_DRIVER_INTEL_MODEL_H

#include "driver/intel/models/core.h"

const struct ppe_intel_core *ppe_intel_core_of(const struct ppe_call *call, struct ppe_pmu *pmu);

static inline bool ppe_intel_has(const struct ppe_opening *opening, enum ppe_intel_trait trait)
{
	return ppe_intel_core_of(opening->call, opening->pmu)->traits & trait;
}

#endif
