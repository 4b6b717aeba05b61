/* Arm's Coherent Mesh Network: arm_cmn_event_init() in drivers/perf/arm-cmn.c. */
#include "driver/driver.h"

#include <errno.h>

const struct ppe_driver ppe_arm_cmn_driver = {
	.names = PPE_NAMES("arm_cmn*"),
	.kind = PPE_PMU_UNCORE,
	.capabilities = PPE_CAP_NO_EXCLUDE,
	.sampling_error = EINVAL,
	.if_absent = "it needs a CMN mesh that the firmware describes, and CONFIG_ARM_CMN",
};
