/* Intel's uncore boxes: uncore_pmu_event_init() in arch/x86/events/intel/uncore.c. */
#include "driver/driver.h"
#include "pmu/format.h"
#include "pmu/table/model.h"

#include <errno.h>

enum { FIXED_EVENT = 0xff };

static const void *count_counters(const struct ppe_call *call, void *object)
{
	uint64_t *general = PPE_NEW(call->arena, uint64_t);
	struct ppe_pmu *pmu = object;

	/* Free-running counters are not shared out. */
	if (!strstr(pmu->name, "free_running") && ppe_pmu_has_format(call, pmu, "umask"))
		*general = ppe_general_counters(ppe_pmu_counter_count(call, pmu));
	return general;
}

static struct ppe_hw_counters counters_of(const struct ppe_call *call, struct ppe_pmu *pmu)
{
	const uint64_t *general = ppe_cached(call, &pmu->cache, count_counters, pmu);

	return (struct ppe_hw_counters){ .general = *general, .scheduler = PPE_MOVES_EVENTS };
}

/* uncore_validate_group() */
static void constrain(const struct ppe_call *call, const struct ppe_member *member, uint64_t raw,
		      struct ppe_demand *demand)
{
	(void)call;
	(void)member;
	if ((raw & 0xff) == FIXED_EVENT)
		demand->counters = 0;
}

const struct ppe_driver ppe_intel_uncore_driver = {
	.names = PPE_NAMES("uncore_*"),
	.kind = PPE_PMU_UNCORE,
	.capabilities = PPE_CAP_NO_EXCLUDE,
	.sampling_error = EINVAL,
	.counters = counters_of,
	.constrain = constrain,
	.if_absent =
		"on Intel it needs the module intel-uncore and a kernel that knows the CPU; virtual machines seldom have it",
};
