/* The cores of Apple's M1 and M2: drivers/perf/apple_m1_cpu_pmu.c. */
#include "driver/arm/arm-pmu.h"

#include <errno.h>

enum { EVENT_BITS = 0xff, BRANCHES = 0x8d, BRANCH_MISSES = 0xcb };
/* Counter 0 is for cycles alone, and counter 1 for instructions. */
enum { GENERAL_COUNTERS = 0x3fc };

/* m1_pmu_perf_map. Kernels after 6.12 map two more events than they list. */
static struct ppe_raw_event map_generic(const struct ppe_opening *opening, uint32_t type,
					uint64_t config)
{
	struct ppe_raw_event raw = ppe_map_as_listed(opening, type, config, NULL);

	if (raw.mapping != PPE_UNMAPPED || type != PPE_TYPE_HARDWARE ||
	    (config != PPE_HW_BRANCHES && config != PPE_HW_BRANCH_MISSES) ||
	    !ppe_follows(opening, PPE_LINUX_7_3))
		return raw;
	raw.mapping = PPE_MAPPED;
	raw.config = config == PPE_HW_BRANCHES ? BRANCHES : BRANCH_MISSES;
	return raw;
}

/* m1_pmu_set_event_filter() */
static struct ppe_refusal *check_guest(const struct ppe_opening *opening)
{
	bool is_old;

	if (opening->attr->exclude_guest)
		return NULL;
	is_old = ppe_kernel_is_at_most(opening->call, 6, 12);
	if (!is_old && ppe_assume(opening, PPE_ASSUMPTION_KERNEL_AT_EL2))
		return NULL;
	return ppe_with_remedy(
		ppe_refuse(
			opening, PPE_CODE_EXCLUDE_REFUSED, EOPNOTSUPP, "Apple's driver %s",
			is_old ?
				"cannot count in guests on this kernel" :
				"may refuse to count in guests: it needs the kernel to run at EL2"),
		PPE_SET_EXCLUDES, PPE_EXCLUDE_GUEST);
}

/* m1_pmu_get_event_idx() */
static struct ppe_hw_counters counters_of(const struct ppe_opening *opening)
{
	(void)opening;
	return (struct ppe_hw_counters){ .general = GENERAL_COUNTERS,
					 .order = PPE_IN_OPENING_ORDER };
}

/* m1_pmu_event_affinity */
static void constrain(const struct ppe_opening *opening, struct ppe_event_constraint *constraint)
{
	static const struct {
		uint8_t first, last;
		uint16_t counters;
	} ranges[] = {
		{ 0x01, 0x01, 0x80 }, { 0x02, 0x02, 0x3fd }, { 0x8c, 0x8c, 0x82 },
		{ 0x8d, 0x90, 0xe0 }, { 0x93, 0x95, 0xe0 },  { 0x96, 0x97, 0x80 },
		{ 0x98, 0x99, 0xe0 }, { 0x9a, 0x9b, 0x80 },  { 0x9c, 0x9c, 0xe0 },
		{ 0x9f, 0x9f, 0x80 }, { 0xbf, 0xc1, 0xe0 },  { 0xc4, 0xc6, 0xe0 },
		{ 0xc8, 0xc8, 0xe0 }, { 0xca, 0xcb, 0xe0 },  { 0xf5, 0xf7, 0x54 },
		{ 0xf8, 0xf8, 0xfc }, { 0xfd, 0xfd, 0x54 },
	};
	unsigned int event = opening->raw.config & EVENT_BITS;

	for (size_t i = 0; i < PPE_COUNT(ranges); i++)
		if (event >= ranges[i].first && event <= ranges[i].last)
			constraint->counters = ranges[i].counters;
	if ((event == 0x96 || event == 0x9b) && !ppe_follows(opening, PPE_LINUX_6_12))
		constraint->counters = 0xe0;
}

static enum ppe_cpu_family family_of(const struct ppe_call *call, struct ppe_pmu *pmu)
{
	(void)call;
	(void)pmu;
	return PPE_FAMILY_APPLE;
}

static bool drives_cpuid(const char *cpuid)
{
	return ppe_arm_implementer(cpuid) == PPE_IMPLEMENTER_APPLE;
}

const struct ppe_driver ppe_apple_driver = {
	.names = PPE_NAMES("apple_*_pmu"),
	.kind = PPE_PMU_CORE,
	.capabilities = PPE_CAP_SKIPS_DISABLED,
	.arch = PPE_ARCH_ARM64,
	.default_excludes = PPE_EXCLUDE_GUEST,
	.vendor = "Apple",
	.drives_cpuid = drives_cpuid,
	.map_generic = map_generic,
	.family = family_of,
	.lacks_extended_type = ppe_arm_lacks_extended_type,
	.checks = PPE_CHECKS(ppe_arm_check_extended_type, ppe_check_no_branch_stack,
			     ppe_check_generic, check_guest, ppe_check_some_level),
	.counters = counters_of,
	.constrain = constrain,
};
