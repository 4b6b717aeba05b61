/* Free-running MSRs such as the TSC: msr_event_init() in arch/x86/events/msr.c. */
#include "driver/x86/x86.h"

#include <errno.h>

const struct ppe_driver ppe_msr_driver = {
	.names = PPE_NAMES("msr"),
	.kind = PPE_PMU_SOFTWARE,
	.arch = PPE_ARCH_X86,
	.capabilities = PPE_CAP_NO_EXCLUDE,
	.checks = PPE_CHECKS(ppe_x86_check_listed),
	.sampling_error = EINVAL,
	.if_absent = "only x86 kernels have it",
};
