/* The POWER hypervisor's own counters: h_gpci_event_init() in arch/powerpc/perf/hv-gpci.c. */
#include "driver/driver.h"

const struct ppe_driver ppe_hv_gpci_driver = {
	.names = PPE_NAMES("hv_gpci"),
	.kind = PPE_PMU_UNCORE,
	.arch = PPE_ARCH_POWERPC,
	.if_absent = "it needs a PowerVM partition, and CONFIG_HV_PERF_CTRS",
};
