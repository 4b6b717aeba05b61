/* AMD's Instruction-Based Sampling: arch/x86/events/amd/ibs.c. */
#include "driver/driver.h"
#include "pmu/format.h"

#include <errno.h>

/* perf_ibs_init() */
static struct ppe_refusal *check_excludes(const struct ppe_opening *opening)
{
	return ppe_refuse_excludes(opening, PPE_EXCLUDE_SIDES | PPE_EXCLUDE_IDLE, EINVAL);
}

/* perf_ibs_init(). Newer hardware filters by level itself, and sysfs does not say which. */
static struct ppe_refusal *check_levels(const struct ppe_opening *opening)
{
	struct ppe_refusal *refusal = ppe_refuse_excludes(opening, PPE_EXCLUDE_LEVELS, EINVAL);
	const struct ppe_field *filter =
		refusal ? ppe_pmu_format(opening->call, opening->pmu, "swfilt") : NULL;

	if (!refusal || (filter && ppe_attr_config(opening->attr, filter->word) & filter->mask))
		return NULL;
	refusal->uncertain = true;
	refusal->reason = filter ? "without swfilt=1" : NULL;
	return refusal;
}

const struct ppe_driver ppe_amd_ibs_driver = {
	.names = PPE_NAMES("ibs_*"),
	.kind = PPE_PMU_OTHER,
	.arch = PPE_ARCH_X86,
	.capabilities = PPE_CAP_NO_EVENTS,
	.checks = PPE_CHECKS(check_excludes, check_levels),
	.second_event_error = EINVAL,
	.if_absent =
		"it needs an AMD CPU with ibs among its flags in /proc/cpuinfo; most hypervisors hide that",
};
