/* The counter facility of s390: cpumf_pmu_event_init() in arch/s390/kernel/perf_cpum_cf.c. */
#include "driver/generic.h"

const struct ppe_driver ppe_cpum_cf_driver = {
	.names = PPE_NAMES("cpum_cf"),
	.kind = PPE_PMU_CORE,
	.arch = PPE_ARCH_S390,
	.capabilities = PPE_CAP_CORE_WITHOUT_CPUS,
	.checks = PPE_CHECKS(ppe_check_generic),
};
