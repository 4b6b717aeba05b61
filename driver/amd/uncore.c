/* AMD's fabric, cache and memory PMUs: amd_uncore_event_init() in arch/x86/events/amd/uncore.c. */
#include "base/text.h"
#include "driver/x86/x86.h"

/* CPUID leaf 0x80000022 gives these, from Zen 4 on. Most such CPUs have 16. */
static unsigned int fabric_counters(const struct ppe_call *call)
{
	static const uint16_t four[] = { PPE_X86_CPU(0x19, 0x74), PPE_X86_CPU(0x19, 0x75),
					 PPE_X86_CPU(0x19, 0x78), PPE_X86_CPU(0x19, 0x7c), 0 };
	static const uint16_t eight[] = { PPE_X86_CPU(0x1a, 0x24), PPE_X86_CPU(0x1a, 0x70), 0 };

	if (ppe_x86_is_among(call, four))
		return 4;
	return ppe_x86_is_among(call, eight) ? 8 : 16;
}

/* amd_uncore_df_ctx_scan() and its like. A kernel that reads that leaf also has a wider umask. */
static unsigned int count_counters(const struct ppe_call *call, struct ppe_pmu *pmu)
{
	const struct ppe_field *umask;

	if (ppe_equal(pmu->name, "amd_l3"))
		return 6;
	umask = ppe_equal(pmu->name, "amd_df") ? ppe_pmu_format(call, pmu, "umask") : NULL;
	return umask && __builtin_popcountll(umask->mask) > 8 ? fabric_counters(call) : 4;
}

/* amd_uncore_group_valid() */
static struct ppe_hw_counters counters_of(const struct ppe_opening *opening)
{
	return (struct ppe_hw_counters){
		.general = ppe_general_counters(count_counters(opening->call, opening->pmu)),
		.order = PPE_IN_OPENING_ORDER,
		.is_not_validated = !ppe_follows(opening, PPE_LINUX_6_1),
	};
}

const struct ppe_driver ppe_amd_uncore_driver = {
	.names = PPE_NAMES("amd_df", "amd_l3", "amd_umc*", "amd_nb", "amd_l2"),
	.kind = PPE_PMU_UNCORE,
	.capabilities = PPE_CAP_NO_EXCLUDE | PPE_CAP_NO_INTERRUPT,
	.counters = counters_of,
	.if_absent =
		"it needs an AMD CPU and the module amd-uncore; virtual machines seldom have it",
};
