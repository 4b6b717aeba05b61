/* The DynamIQ Shared Unit: dsu_pmu_event_init() in drivers/perf/arm_dsu_pmu.c. */
#include "driver/driver.h"

#include <errno.h>

enum { CYCLES = 0x11 };

static struct ppe_refusal *check_branch_stack(const struct ppe_opening *opening)
{
	return ppe_has_branch_stack(opening->attr) ? ppe_refuse_branch_stack(opening, EINVAL) :
						     NULL;
}

/* dsu_pmu_probe_pmu() reads the number from a register. Arm's manuals give every DSU six. */
static struct ppe_hw_counters counters_of(const struct ppe_opening *opening)
{
	static const char *const fixed_names[PPE_MAX_FIXED] = { "the cycle counter" };

	(void)opening;
	return (struct ppe_hw_counters){
		.general = ppe_general_counters(6),
		.order = PPE_IN_OPENING_ORDER,
		.fixed_names = fixed_names,
	};
}

/* dsu_pmu_get_event_idx() */
static void constrain(const struct ppe_opening *opening, struct ppe_event_constraint *constraint)
{
	if (opening->attr->config == CYCLES)
		constraint->counters =
			PPE_FIXED(0) |
			(ppe_follows(opening, PPE_LINUX_7_3) ? constraint->counters : 0);
}

const struct ppe_driver ppe_arm_dsu_driver = {
	.names = PPE_NAMES("arm_dsu*"),
	.kind = PPE_PMU_UNCORE,
	.capabilities = PPE_CAP_NO_EXCLUDE,
	.sampling_error = EOPNOTSUPP,
	.checks = PPE_CHECKS(check_branch_stack),
	.counters = counters_of,
	.constrain = constrain,
	.if_absent =
		"it needs a DynamIQ cluster that the firmware describes, and CONFIG_ARM_DSU_PMU",
};
