/* Makes a model for a core that models/ lacks. The table's number of counters holds for both. */
#ifndef PPE_DRIVER_INTEL_UNMODELLED_H
#define PPE_DRIVER_INTEL_UNMODELLED_H

#include "driver/intel/models/core.h"

/* The driver knows the core, so it presumably does as the vendor table says. */
const struct ppe_intel_core *ppe_intel_core_from_table(const struct ppe_call *call,
						       struct ppe_pmu *pmu);
/* The driver has only what is architectural. */
const struct ppe_intel_core *ppe_intel_core_unknown_to_kernel(const struct ppe_call *call,
							      struct ppe_pmu *pmu);

#endif
