/* Energy counters: rapl_pmu_event_init() in arch/x86/events/rapl.c. */
#include "driver/x86/x86.h"

#include <errno.h>

const struct ppe_driver ppe_rapl_driver = {
	.names = PPE_NAMES("power", "power_core"),
	.kind = PPE_PMU_UNCORE,
	.capabilities = PPE_CAP_NO_EXCLUDE,
	.checks = PPE_CHECKS(ppe_x86_check_listed),
	.counters = ppe_x86_free_running,
	.sampling_error = EINVAL,
	.if_absent =
		"it needs an Intel or AMD CPU with RAPL and the module rapl; virtual machines seldom have it",
};
