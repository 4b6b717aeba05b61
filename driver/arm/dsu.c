/* The DynamIQ Shared Unit: dsu_pmu_event_init() in drivers/perf/arm_dsu_pmu.c. */
#include "driver/driver.h"

#include <errno.h>

const struct ppe_driver ppe_arm_dsu_driver = {
	.names = PPE_NAMES("arm_dsu*"),
	.kind = PPE_PMU_UNCORE,
	.capabilities = PPE_CAP_NO_EXCLUDE,
	.sampling_error = EOPNOTSUPP,
	.if_absent =
		"it needs a DynamIQ cluster that the firmware describes, and CONFIG_ARM_DSU_PMU",
};
