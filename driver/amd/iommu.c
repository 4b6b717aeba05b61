/* AMD's IOMMU: perf_iommu_event_init() in arch/x86/events/amd/iommu.c. */
#include "driver/driver.h"

#include <errno.h>

const struct ppe_driver ppe_amd_iommu_driver = {
	.names = PPE_NAMES("amd_iommu*"),
	.kind = PPE_PMU_UNCORE,
	.capabilities = PPE_CAP_NO_EXCLUDE,
	.sampling_error = EINVAL,
	.if_absent = "it needs an AMD IOMMU that is turned on and has counters",
};
