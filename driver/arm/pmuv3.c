/* Arm's own core PMU from Armv8 on: drivers/perf/arm_pmuv3.c. */
#include "base/text.h"
#include "driver/arm/arm-pmu.h"

#include <errno.h>
#include <inttypes.h>

enum { EVENT_BITS = 0xffff, CYCLES = 0x11, CHAIN = 0x1e };
/* In config1. */
enum { LONG = 1, USER_READS = 2, THRESHOLD_SHIFT = 5, THRESHOLD = 0xfff << THRESHOLD_SHIFT };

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
static const char *const thunder_extras[] = { "L1-dcache-*", "L1-icache-prefetch*", "dTLB-load*",
					      "dTLB-store*", NULL };
static const char *const vulcan_extras[] = {
	"L1-dcache-load*", "L1-dcache-store*", "dTLB-load*", "dTLB-store*",
	"node-loads",	   "node-stores",      NULL
};

static bool is_extra(const char *pmu, const char *event)
{
	static const struct {
		const char *pmu;
		const char *const *events;
	} extras[] = {
		{ "armv8_cortex_a35", a53_extras },	{ "armv8_cortex_a53", a53_extras },
		{ "armv8_cortex_a57", a57_extras },	{ "armv8_cortex_a72", a57_extras },
		{ "armv8_cortex_a73", a73_extras },	{ "armv8_cavium_thunder", thunder_extras },
		{ "armv8_brcm_vulcan", vulcan_extras },
	};

	for (size_t i = 0; i < PPE_COUNT(extras); i++)
		for (size_t j = 0; ppe_equal(extras[i].pmu, pmu) && extras[i].events[j]; j++)
			if (ppe_glob_match(extras[i].events[j], event))
				return true;
	return false;
}

/* __armv8_pmuv3_map_event() */
static struct ppe_raw_event map_generic(const struct ppe_opening *opening, uint32_t type,
					uint64_t config)
{
	struct ppe_raw_event raw = ppe_map_as_listed(opening, type, config, ppe_arm_aliases);
	const struct ppe_definition *generic;

	if (raw.mapping != PPE_UNMAPPED || type != PPE_TYPE_HW_CACHE)
		return raw;
	generic = ppe_generic_numbered(opening->call->arena, type, config);
	/* The rules need only know that the event is mapped, and not to which code. */
	if (generic && is_extra(opening->pmu->name, generic->name))
		raw.mapping = PPE_MAPPED;
	return raw;
}

/* armv8pmu_has_long_event(). Counters have 64 bits from Armv8.5 on, and sysfs does not say so. */
static bool has_short_counters(const struct ppe_opening *opening)
{
	enum { ARM = 0x41 };
	const char *name = opening->pmu->name, *cpuid = ppe_pmu_cpuid(opening->call, opening->pmu);
	uint64_t midr, part;

	if (ppe_after(name, "armv8_cortex_") || ppe_after(name, "armv8_neoverse_"))
		return true;
	if (!cpuid || ppe_parse_hex(cpuid, &midr) || midr >> 24 != ARM)
		return false;
	part = midr >> 4 & 0xfff;
	return (part >= 0xd02 && part <= 0xd0e) || (part >= 0xd40 && part <= 0xd42) ||
	       part == 0xd44 || (part >= 0xd4a && part <= 0xd4c);
}

/* Threads that share a core share its clock, so Linux 7.3 leaves their cycle counters alone. */
static bool avoids_cycle_counter(const struct ppe_opening *opening)
{
	return ppe_kernel(opening->call)->smt_active == 1 && ppe_follows_linux_7_3(opening);
}

static bool is_cycles(const struct ppe_opening *opening)
{
	return (opening->raw.config & EVENT_BITS) == CYCLES;
}

/* armpmu_event_init() */
static struct ppe_refusal *check_records_branches(const struct ppe_opening *opening)
{
	if (!ppe_has_branch_stack(opening->attr) ||
	    ppe_pmu_capability(opening->call, opening->pmu, "branches", false, 0))
		return NULL;
	return ppe_refuse_branch_stack(opening, EOPNOTSUPP);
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

/* __armv8_pmuv3_map_event() */
static struct ppe_refusal *check_user_reads(const struct ppe_opening *opening)
{
	uint64_t options = opening->attr->config1;

	if (!(options & USER_READS))
		return NULL;
	if (opening->target->system_wide)
		return ppe_refuse(opening, PPE_CODE_CONFIG_REFUSED, EINVAL,
				  "rdpmc is for a task's own events, not for those of whole CPUs");
	if (!(options & LONG) || opening->raw.mapping == PPE_MAPPED_SOMEHOW ||
	    !has_short_counters(opening) || (is_cycles(opening) && !avoids_cycle_counter(opening)))
		return NULL;
	return ppe_refuse(opening, PPE_CODE_CONFIG_REFUSED, EOPNOTSUPP,
			  "on this core 'long' takes two counters, and rdpmc reads one");
}

/* armv8pmu_set_event_filter(), brbe_branch_attr_valid() */
static struct ppe_refusal *check_filters(const struct ppe_opening *opening)
{
	enum {
		NOT_IN_BRBE = PPE_BRANCH_TRANSACTIONS | PPE_BRANCH_CALL_STACK | PPE_BRANCH_COUNTERS
	};
	const struct ppe_attr *attr = opening->attr;
	uint64_t threshold = (attr->config1 & THRESHOLD) >> THRESHOLD_SHIFT, most;

	if (attr->exclude_idle)
		return ppe_refuse_excludes(opening, PPE_EXCLUDE_IDLE, EOPNOTSUPP);
	if (ppe_has_branch_stack(attr) &&
	    (attr->branch_sample_type & NOT_IN_BRBE || attr->exclude_host ||
	     (attr->exclude_user && attr->exclude_kernel)))
		return ppe_refuse(
			opening, PPE_CODE_BRANCH_STACK_REFUSED, EOPNOTSUPP,
			"BRBE records the host's branches, with no call stack, transactions or counts");
	if (!threshold)
		return NULL;
	most = ppe_pmu_capability(opening->call, opening->pmu, "threshold_max", true, THRESHOLD);
	if (threshold <= most)
		return NULL;
	return ppe_refuse(opening, PPE_CODE_CONFIG_REFUSED, EINVAL,
			  "%s takes a threshold of at most %" PRIu64
			  ", as its caps/threshold_max says",
			  opening->pmu->name, most);
}

/* __armv8pmu_probe_pmu() reads the number from a register, and sysfs does not show it. */
static struct ppe_hw_counters counters_of(const struct ppe_opening *opening)
{
	static const char *const fixed_names[PPE_MAX_FIXED] = { "the cycle counter" };

	(void)opening;
	return (struct ppe_hw_counters){
		.general = ppe_general_counters(6),
		.fixed = PPE_FIXED(0),
		.order = PPE_IN_OPENING_ORDER,
		.assumption = "if it has the usual six counters",
		.fixed_names = fixed_names,
	};
}

/* armv8pmu_get_event_idx(), armv8pmu_event_is_chained() */
static void constrain(const struct ppe_opening *opening, struct ppe_event_constraint *constraint)
{
	const struct ppe_attr *attr = opening->attr;
	bool chained = attr->config1 & LONG && has_short_counters(opening);

	if (is_cycles(opening) && !(attr->config1 & THRESHOLD) && !ppe_has_branch_stack(attr) &&
	    !avoids_cycle_counter(opening))
		constraint->counters =
			PPE_FIXED(0) |
			(chained && attr->config1 & USER_READS ? 0 : constraint->counters);
	constraint->takes_pair = chained;
}

/* Branches as they are predicted, or only direct ones; a cache's loads and stores together. */
static const struct ppe_generic_alias relatives[] = {
	{ "branches", "br_pred" },
	{ "branches", "br_immed_retired" },
	{ "LLC-loads", "l3d_cache" },
	{ "LLC-loads", "l2d_cache" },
	{ "LLC-load-misses", "l3d_cache_refill" },
	{ "LLC-load-misses", "l2d_cache_refill" },
	{ 0 },
};

/* Arm leaves it to the chip which cache is the last level. */
static const struct ppe_generic_alias *level_2_events(const struct ppe_call *call,
						      struct ppe_pmu *pmu)
{
	static const struct ppe_generic_alias events[] = {
		{ "LLC-loads", "l2d_cache_rd" },
		{ "LLC-loads", "l2d_cache" },
		{ "LLC-load-misses", "l2d_cache_refill_rd" },
		{ "LLC-load-misses", "l2d_cache_refill" },
		{ "LLC-stores", "l2d_cache_wr" },
		{ "LLC-store-misses", "l2d_cache_refill_wr" },
		{ 0 },
	};

	(void)call;
	(void)pmu;
	return events;
}

static bool drives_cpuid(const char *cpuid)
{
	int implementer = ppe_arm_implementer(cpuid);

	return implementer && implementer != PPE_IMPLEMENTER_APPLE;
}

const struct ppe_driver ppe_arm_pmuv3_driver = {
	.names = PPE_NAMES("armv[89]_*"),
	.kind = PPE_PMU_CORE,
	.arch = PPE_ARCH_ARM64,
	.vendor = "Arm",
	.drives_cpuid = drives_cpuid,
	.map_generic = map_generic,
	.aliases = ppe_arm_aliases,
	.relatives = relatives,
	.level_2_events = level_2_events,
	.lacks_extended_type = ppe_arm_lacks_extended_type,
	.checks = PPE_CHECKS(ppe_arm_check_extended_type, check_records_branches, check_chain,
			     check_user_reads, ppe_check_generic, check_filters),
	.counters = counters_of,
	.constrain = constrain,
};
