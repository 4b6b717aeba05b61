/* What the drivers of Arm cores share: drivers/perf/arm_pmu.c, and the common event names. */
#ifndef PPE_DRIVER_ARM_ARM_PMU_H
#define PPE_DRIVER_ARM_ARM_PMU_H

#include "driver/driver.h"

extern const struct ppe_generic_alias ppe_arm_aliases[];

enum ppe_cpu_family ppe_arm_family(const struct ppe_call *call, struct ppe_pmu *pmu);
const char *ppe_arm_lacks_extended_type(const struct ppe_call *call);
struct ppe_refusal *ppe_arm_check_extended_type(const struct ppe_opening *opening);

enum { PPE_IMPLEMENTER_APPLE = 0x61 };

/* The top byte of a MIDR. 0 for the identity of another architecture. */
int ppe_arm_implementer(const char *cpuid);

#endif
