/* What becomes of an event that no driver takes: the end of perf_init_event(). */
#include "driver/driver.h"

#include <errno.h>

static const char no_core_help[] =
	"a virtual machine has one only if its hypervisor passes the PMU "
	"through; software events such as cpu-clock work without";

static bool claims(const struct ppe_call *call, struct ppe_pmu *pmu)
{
	(void)call;
	return !ppe_pmu_exists(pmu);
}

static struct ppe_refusal *refuse_core_event(const struct ppe_opening *opening)
{
	struct ppe_refusal *refusal =
		ppe_refuse_for(opening, PPE_CODE_NO_PMU, ENOENT, PPE_CAUSE_NO_CORE_PMU);

	refusal->help = no_core_help;
	return refusal;
}

static struct ppe_refusal *refuse_type(const struct ppe_opening *opening)
{
	return ppe_refuse(opening, PPE_CODE_NO_PMU, ENOENT, "no PMU has the type %u",
			  opening->attr->type);
}

const struct ppe_driver ppe_absent_other_driver = {
	.claims = claims,
	.kind = PPE_PMU_OTHER,
	.checks = PPE_CHECKS(refuse_type),
};

const struct ppe_driver ppe_absent_core_driver = {
	.claims = claims,
	.kind = PPE_PMU_CORE,
	.checks = PPE_CHECKS(refuse_core_event),
	.if_absent = no_core_help,
};
