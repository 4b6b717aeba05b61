/* Arm's own core PMU from Armv8 on: drivers/perf/arm_pmuv3.c. */
#include "base/text.h"
#include "driver/arm/arm-pmu.h"
#include "driver/generic.h"
#include "pmu/kernel.h"
#include "pmu/names.h"

#include <errno.h>

enum { EVENT_BITS = 0xffff, CYCLES = 0x11, CHAIN = 0x1e };
/* In config1. */
enum { LONG = 1, THRESHOLD = 0xfff << 5 };

/* Cache events that some cores map beyond what sysfs shows: armv8_a53_perf_cache_map and others. */
static const char *const a53_extras[] = { "L1-dcache-prefetch-misses", "node-loads", "node-stores",
					  NULL };
static const char *const a57_extras[] = { "L1-dcache-loads",
					  "L1-dcache-load-misses",
					  "L1-dcache-stores",
					  "L1-dcache-store-misses",
					  "dTLB-load-misses",
					  "dTLB-store-misses",
					  "node-loads",
					  "node-stores",
					  NULL };
static const char *const a73_extras[] = { "L1-dcache-loads", "L1-dcache-stores", NULL };
static const char *const any_extra[] = { "*", NULL };

static bool is_extra(const char *pmu, const char *event)
{
	static const struct {
		const char *pmu;
		const char *const *events;
	} extras[] = {
		{ "armv8_cortex_a35", a53_extras }, { "armv8_cortex_a53", a53_extras },
		{ "armv8_cortex_a57", a57_extras }, { "armv8_cortex_a72", a57_extras },
		{ "armv8_cortex_a73", a73_extras }, { "armv8_cavium_thunder", any_extra },
		{ "armv8_brcm_vulcan", any_extra },
	};

	for (size_t i = 0; i < PPE_COUNT(extras); i++)
		for (size_t j = 0; ppe_equal(extras[i].pmu, pmu) && extras[i].events[j]; j++)
			if (ppe_glob_match(extras[i].events[j], event))
				return true;
	return false;
}

/* __armv8_pmuv3_map_event() */
static enum ppe_mapping map_generic(const struct ppe_call *call, struct ppe_pmu *pmu, uint32_t type,
				    uint64_t config, uint64_t *raw)
{
	enum ppe_mapping mapping = ppe_map_as_listed(call, pmu, type, config, ppe_arm_aliases, raw);
	const struct ppe_definition *generic;

	if (mapping != PPE_UNMAPPED || type != PPE_TYPE_HW_CACHE)
		return mapping;
	generic = ppe_generic_numbered(call->arena, type, config);
	return generic && is_extra(pmu->name, generic->name) ? PPE_MAPPED_SOMEHOW : PPE_UNMAPPED;
}

/* __armv8_pmuv3_map_event(). Linux 6.1 was seen to accept it. */
static struct ppe_refusal *check_chain(const struct ppe_opening *opening)
{
	const struct ppe_attr *attr = opening->attr;

	if (ppe_is_generic_type(attr->type) || (attr->config & EVENT_BITS) != CHAIN ||
	    !ppe_kernel_is_at_least(opening->call, 6, 6))
		return NULL;
	return ppe_refuse(
		opening, PPE_CODE_NO_SUCH_COUNTER, EINVAL,
		"the driver keeps CHAIN (%#x) to itself; the term 'long' gives a 64-bit count",
		CHAIN);
}

/* armv8pmu_set_event_filter() */
static struct ppe_refusal *check_idle(const struct ppe_opening *opening)
{
	return ppe_refuse_excludes(opening, PPE_EXCLUDE_IDLE, EOPNOTSUPP);
}

/* __armv8pmu_probe_pmu() reads the number from a register, and sysfs does not show it. */
static struct ppe_hw_counters counters_of(const struct ppe_call *call, struct ppe_pmu *pmu)
{
	(void)call;
	(void)pmu;
	return (struct ppe_hw_counters){
		.general = ppe_general_counters(6),
		.scheduler = PPE_FIRST_FIT,
		.assumption = "if it has the usual six counters",
		.fixed_name = "the cycle counter",
	};
}

/* armv8pmu_get_event_idx(), armv8pmu_event_is_chained() */
static void constrain(const struct ppe_call *call, const struct ppe_member *member, uint64_t raw,
		      struct ppe_demand *demand)
{
	const struct ppe_attr *attr = &member->attr;

	(void)call;
	if ((raw & EVENT_BITS) == CYCLES && !(attr->config1 & THRESHOLD))
		demand->counters |= PPE_FIXED(0);
	/* Cores since Armv8.5 have 64-bit counters, and only the name tells the older ones. */
	demand->takes_pair =
		attr->config1 & LONG && ppe_glob_match("armv8_cortex_a[357]?", member->pmu->name);
}

const struct ppe_driver ppe_arm_pmuv3_driver = {
	.names = PPE_NAMES("armv[89]_*"),
	.kind = PPE_PMU_CORE,
	.arch = PPE_ARCH_ARM64,
	.map_generic = map_generic,
	.aliases = ppe_arm_aliases,
	.lacks_extended_type = ppe_arm_lacks_extended_type,
	.checks =
		PPE_CHECKS(ppe_arm_check_extended_type, ppe_check_generic, check_chain, check_idle),
	.counters = counters_of,
	.constrain = constrain,
};
