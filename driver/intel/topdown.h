/* Intel's topdown metrics, which are read from one register while the slots counter runs. */
#ifndef PPE_DRIVER_INTEL_TOPDOWN_H
#define PPE_DRIVER_INTEL_TOPDOWN_H

#include "driver/driver.h"

extern const struct ppe_topdown ppe_intel_topdown;

/* PPE_ROLE_SLOTS, a metric's bit, or 0. */
unsigned int ppe_intel_topdown_role(const struct ppe_call *call, struct ppe_pmu *pmu,
				    uint64_t config);
struct ppe_refusal *ppe_intel_check_topdown(const struct ppe_opening *opening);
const char *ppe_intel_if_topdown_absent(const char *name);

#endif
