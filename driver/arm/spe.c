/* Arm's Statistical Profiling Extension: drivers/perf/arm_spe_pmu.c. */
#include "driver/driver.h"
#include "pmu/match.h"

#include <errno.h>

/* arm_spe_pmu_event_init() */
static struct ppe_refusal *check_idle(const struct ppe_opening *opening)
{
	return ppe_refuse_excludes(opening, PPE_EXCLUDE_IDLE, EOPNOTSUPP);
}

/* arm_spe_pmu_event_init() */
static struct ppe_refusal *check_frequency(const struct ppe_opening *opening)
{
	if (!opening->attr->freq)
		return NULL;
	return ppe_refuse(opening, PPE_CODE_SAMPLING_REFUSED, EINVAL,
			  "%s samples by period, not by frequency",
			  ppe_family_name(opening->call, opening->pmu));
}

const struct ppe_driver ppe_arm_spe_driver = {
	.names = PPE_NAMES("arm_spe*"),
	.kind = PPE_PMU_AUX,
	.capabilities = PPE_CAP_NO_EVENTS,
	.default_period = 4096,
	.checks = PPE_CHECKS(check_idle, check_frequency),
	.second_event_error = EBUSY,
	.if_absent =
		"it needs a core with SPE that the firmware describes, CONFIG_ARM_SPE_PMU, and kpti=off",
};
