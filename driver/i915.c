/* Intel's GPUs: i915_pmu_event_init() in drivers/gpu/drm/i915/i915_pmu.c. */
#include "driver/driver.h"

const struct ppe_driver ppe_i915_driver = {
	.names = PPE_NAMES("i915*"),
	.kind = PPE_PMU_UNCORE,
	.if_absent = "it needs an Intel GPU that the module i915 drives",
};
