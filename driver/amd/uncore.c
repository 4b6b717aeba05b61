/* AMD's fabric, cache and memory PMUs: amd_uncore_event_init() in arch/x86/events/amd/uncore.c. */
#include "driver/driver.h"

#include <errno.h>

const struct ppe_driver ppe_amd_uncore_driver = {
	.names = PPE_NAMES("amd_df", "amd_l3", "amd_umc*", "amd_nb", "amd_l2"),
	.kind = PPE_PMU_UNCORE,
	.capabilities = PPE_CAP_NO_EXCLUDE,
	.sampling_error = EOPNOTSUPP,
	.if_absent =
		"it needs an AMD CPU and the module amd-uncore; virtual machines seldom have it",
};
