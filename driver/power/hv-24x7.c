/* The POWER hypervisor's 24x7 counters: h_24x7_event_init() in arch/powerpc/perf/hv-24x7.c. */
#include "driver/driver.h"

const struct ppe_driver ppe_hv_24x7_driver = {
	.names = PPE_NAMES("hv_24x7"),
	.kind = PPE_PMU_UNCORE,
	.arch = PPE_ARCH_POWERPC,
	.if_absent = "it needs a PowerVM partition, and CONFIG_HV_PERF_CTRS",
};
