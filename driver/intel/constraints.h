/* Which counters and extra registers the events of an Intel core may take. */
#ifndef PPE_DRIVER_INTEL_CONSTRAINTS_H
#define PPE_DRIVER_INTEL_CONSTRAINTS_H

#include "driver/driver.h"

struct ppe_hw_counters ppe_intel_counters(const struct ppe_call *call, struct ppe_pmu *pmu);
void ppe_intel_constrain(const struct ppe_call *call, const struct ppe_member *member, uint64_t raw,
			 struct ppe_demand *demand);

#endif
