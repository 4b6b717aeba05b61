/* The core PMU of Armv7: drivers/perf/arm_v7_pmu.c. */
#include "driver/arm/arm-pmu.h"

const struct ppe_driver ppe_arm_v7_driver = {
	.names = PPE_NAMES("armv7_*"),
	.kind = PPE_PMU_CORE,
	.aliases = ppe_arm_aliases,
	.family = ppe_arm_family,
	.lacks_extended_type = ppe_arm_lacks_extended_type,
	.checks = PPE_CHECKS(ppe_check_generic),
};
