/* The sampling facility of s390: cpumsf_pmu_event_init() in arch/s390/kernel/perf_cpum_sf.c. */
#include "driver/driver.h"

#include <errno.h>

static struct ppe_refusal *check_call_graph(const struct ppe_opening *opening)
{
	if (!(opening->attr->sample_type & (PPE_SAMPLE_CALLCHAIN | PPE_SAMPLE_STACK_USER)))
		return NULL;
	return ppe_refuse(opening, PPE_CODE_SAMPLING_REFUSED, EOPNOTSUPP,
			  "%s reads its samples later, so it cannot give call graphs",
			  opening->pmu->name);
}

const struct ppe_driver ppe_cpum_sf_driver = {
	.names = PPE_NAMES("cpum_sf"),
	.kind = PPE_PMU_OTHER,
	.arch = PPE_ARCH_S390,
	.checks = PPE_CHECKS(ppe_check_no_branch_stack, check_call_graph),
};
