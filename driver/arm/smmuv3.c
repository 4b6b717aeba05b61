/* The counter groups of an SMMUv3: smmu_pmu_event_init() in drivers/perf/arm_smmuv3_pmu.c. */
#include "driver/driver.h"

#include <errno.h>

const struct ppe_driver ppe_arm_smmuv3_driver = {
	.names = PPE_NAMES("smmuv3_pmcg*"),
	.kind = PPE_PMU_UNCORE,
	.capabilities = PPE_CAP_NO_EXCLUDE,
	.sampling_error = EOPNOTSUPP,
	.if_absent = "it needs an SMMUv3 with counters, and CONFIG_ARM_SMMU_V3_PMU",
};
