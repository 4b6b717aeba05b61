/* Intel's C-state residency: cstate_pmu_event_init() in arch/x86/events/intel/cstate.c. */
#include "driver/x86/x86.h"

#include <errno.h>

const struct ppe_driver ppe_intel_cstate_driver = {
	.names = PPE_NAMES("cstate_*"),
	.kind = PPE_PMU_UNCORE,
	.capabilities = PPE_CAP_NO_EXCLUDE,
	.checks = PPE_CHECKS(ppe_x86_check_listed),
	.counters = ppe_x86_free_running,
	.sampling_error = EINVAL,
	.if_absent =
		"it needs an Intel CPU and the module intel-cstate, which does not load in a virtual machine",
};
