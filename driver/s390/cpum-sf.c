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

static struct ppe_refusal *check_config(const struct ppe_opening *opening)
{
	enum { BASIC = 0xb0000, DIAGNOSTIC = 0xbd000 };

	if (opening->attr->config == BASIC || opening->attr->config == DIAGNOSTIC)
		return NULL;
	return ppe_refuse(opening, PPE_CODE_NO_SUCH_COUNTER, ENOENT,
			  "%s has only the events %#x and %#x; the counters are those of cpum_cf",
			  opening->pmu->name, BASIC, DIAGNOSTIC);
}

const struct ppe_driver ppe_cpum_sf_driver = {
	.names = PPE_NAMES("cpum_sf"),
	.kind = PPE_PMU_OTHER,
	.arch = PPE_ARCH_S390,
	.checks = PPE_CHECKS(ppe_check_no_branch_stack, check_call_graph, check_config),
};
