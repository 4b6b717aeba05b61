/* Arm's own core PMU from Armv8 on: drivers/perf/arm_pmuv3.c. */
#include "base/text.h"
#include "driver/arm/arm-pmu.h"

#include <errno.h>
#include <inttypes.h>

enum { EVENT_BITS = 0xffff, L1D_REFILLS = 0x03, INSTRUCTIONS = 0x08, CYCLES = 0x11, CHAIN = 0x1e };
/* In config1. */
enum { LONG = 1, USER_READS = 2, THRESHOLD_SHIFT = 5, THRESHOLD = 0xfff << THRESHOLD_SHIFT };

struct cache_event {
	const char *generic;
	uint16_t code;
};

/* What some cores map where the common event is missing: armv8_a53_perf_cache_map and others. */
/* clang-format off */
#define L1D_ACCESSES { "L1-dcache-loads", 0x40 }, { "L1-dcache-stores", 0x41 }
#define L1D_MISSES(of_stores) { "L1-dcache-load-misses", 0x42 }, { "L1-dcache-store-misses", of_stores }
#define DTLB_ACCESSES { "dTLB-loads", 0x4e }, { "dTLB-stores", 0x4f }
#define DTLB_MISSES { "dTLB-load-misses", 0x4c }, { "dTLB-store-misses", 0x4d }
#define BUS_ACCESSES { "node-loads", 0x60 }, { "node-stores", 0x61 }

static const struct cache_event a53_map[] = { { "L1-dcache-prefetch-misses", 0xc2 }, BUS_ACCESSES, { 0 } };
static const struct cache_event a57_map[] = { L1D_ACCESSES, L1D_MISSES(0x43), DTLB_MISSES, BUS_ACCESSES, { 0 } };
static const struct cache_event a73_map[] = { L1D_ACCESSES, { 0 } };
static const struct cache_event thunder_map[] = {
	L1D_ACCESSES, L1D_MISSES(0xe9), DTLB_ACCESSES, DTLB_MISSES,
	{ "L1-dcache-prefetches", 0xea }, { "L1-dcache-prefetch-misses", 0xeb },
	{ "L1-icache-prefetches", 0xec }, { "L1-icache-prefetch-misses", 0xed }, { 0 }
};
static const struct cache_event vulcan_map[] = {
	L1D_ACCESSES, L1D_MISSES(0x43), DTLB_ACCESSES, DTLB_MISSES, BUS_ACCESSES, { 0 }
};
/* clang-format on */

/* 0 if the core has no event of its own for it. */
static unsigned int own_cache_event(const char *pmu, const char *generic)
{
	static const struct {
		const char *pmu;
		const struct cache_event *events;
	} maps[] = {
		{ "armv8_cortex_a35", a53_map },     { "armv8_cortex_a53", a53_map },
		{ "armv8_cortex_a57", a57_map },     { "armv8_cortex_a72", a57_map },
		{ "armv8_cortex_a73", a73_map },     { "armv8_cavium_thunder", thunder_map },
		{ "armv8_brcm_vulcan", vulcan_map },
	};

	for (size_t i = 0; i < PPE_COUNT(maps); i++)
		for (size_t j = 0; ppe_equal(maps[i].pmu, pmu) && maps[i].events[j].generic; j++)
			if (ppe_equal(maps[i].events[j].generic, generic))
				return maps[i].events[j].code;
	return 0;
}

/* __armv8_pmuv3_map_event() */
static struct ppe_raw_event map_generic(const struct ppe_opening *opening, uint32_t type,
					uint64_t config)
{
	static const struct ppe_generic_alias older_branches[] = {
		{ "branches", "pc_write_retired" }, { 0 }
	};
	const bool is_older = type == PPE_TYPE_HARDWARE && config == PPE_HW_BRANCHES &&
			      !ppe_follows(opening, PPE_LINUX_6_12);
	struct ppe_raw_event raw = ppe_map_as_listed(opening, type, config,
						     is_older ? older_branches : ppe_arm_aliases);
	const struct ppe_definition *generic;

	if (raw.mapping != PPE_UNMAPPED || type != PPE_TYPE_HW_CACHE)
		return raw;
	generic = ppe_generic_numbered(opening->call->arena, type, config);
	if (generic && (raw.config = own_cache_event(opening->pmu->name, generic->name)))
		raw.mapping = PPE_MAPPED;
	return raw;
}

/* The part number of one of Arm's own cores, or 0. */
static const void *read_part(const struct ppe_call *call, void *pmu)
{
	enum { ARM = 0x41 };
	const char *cpuid = ppe_pmu_cpuid(call, pmu);
	uint64_t *part = PPE_NEW(call->arena, uint64_t), midr;

	if (cpuid && !ppe_parse_hex(cpuid, &midr) && midr >> 24 == ARM)
		*part = midr >> 4 & 0xfff;
	return part;
}

static unsigned int part_of(const struct ppe_opening *opening)
{
	return *(const uint64_t *)ppe_cached(opening->call, &opening->pmu->cache, read_part,
					     opening->pmu);
}

/*
 * The Cortex and Neoverse cores before Armv8.5. Their six counters have 32 bits, so that
 * armv8pmu_has_long_event() is false, and sysfs says neither.
 */
static bool is_early_core(const struct ppe_opening *opening)
{
	const char *name = opening->pmu->name;
	const unsigned int part = part_of(opening);

	return ppe_after(name, "armv8_cortex_") || ppe_after(name, "armv8_neoverse_") ||
	       (part >= 0xd02 && part <= 0xd0e) || (part >= 0xd40 && part <= 0xd44) ||
	       (part >= 0xd4a && part <= 0xd4c);
}

/* Threads that share a core share its clock, so Linux 7.3 leaves their cycle counters alone. */
static bool avoids_cycle_counter(const struct ppe_opening *opening)
{
	return ppe_kernel(opening->call)->smt_active == 1 && ppe_follows(opening, PPE_LINUX_7_3);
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

/* __armv8_pmuv3_map_event(), and armv8pmu_filter_match() of Linux 6.1 */
static struct ppe_refusal *check_chain(const struct ppe_opening *opening)
{
	const struct ppe_attr *attr = opening->attr;

	if (ppe_is_generic_type(attr->type) || (attr->config & EVENT_BITS) != CHAIN)
		return NULL;
	if (!ppe_follows(opening, PPE_LINUX_6_12))
		return ppe_refuse(
			opening, PPE_CODE_NEVER_SCHEDULED, 0,
			"the group opens but will never count: the driver schedules no group with CHAIN (%#x)",
			CHAIN);
	return ppe_refuse(
		opening, PPE_CODE_NO_SUCH_COUNTER, EINVAL,
		"the driver keeps CHAIN (%#x) to itself; the term 'long' gives a 64-bit count",
		CHAIN);
}

/* __armv8_pmuv3_map_event() */
static struct ppe_refusal *check_user_reads(const struct ppe_opening *opening)
{
	uint64_t options = opening->attr->config1;

	if (!(options & USER_READS) || !ppe_has_linux(opening, 5, 17))
		return NULL;
	if (opening->target->system_wide)
		return ppe_refuse(opening, PPE_CODE_CONFIG_REFUSED, EINVAL,
				  "rdpmc is for a task's own events, not for those of whole CPUs");
	if (!(options & LONG) || opening->raw.mapping == PPE_MAPPED_SOMEHOW ||
	    !is_early_core(opening) || (is_cycles(opening) && !avoids_cycle_counter(opening)))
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

/*
 * __armv8pmu_probe_pmu() reads the number from a register, which a hypervisor may lower. A chip's
 * maker may give most later cores 20 or 31.
 */
static struct ppe_hw_counters counters_of(const struct ppe_opening *opening)
{
	enum { USUAL = 6, MOST = 31, NEOVERSE_N2 = 0xd49, NEOVERSE_V2 = 0xd4f };
	static const char *const fixed_names[PPE_MAX_FIXED] = { "the cycle counter",
								"the instruction counter" };
	const unsigned int part = part_of(opening);
	const bool has_six = is_early_core(opening) || part == NEOVERSE_N2 || part == NEOVERSE_V2;

	return (struct ppe_hw_counters){
		.general = ppe_general_counters(USUAL),
		.fixed = PPE_FIXED(0),
		.order = PPE_IN_OPENING_ORDER,
		.most = ppe_general_counters(has_six ? USUAL : MOST) | PPE_FIXED(0),
		.fixed_names = fixed_names,
	};
}

/* armv8pmu_get_event_idx(), armv8pmu_event_is_chained() */
static void constrain(const struct ppe_opening *opening, struct ppe_event_constraint *constraint)
{
	const struct ppe_attr *attr = opening->attr;
	bool chained = attr->config1 & LONG && is_early_core(opening);

	if (is_cycles(opening) && !(attr->config1 & THRESHOLD) && !ppe_has_branch_stack(attr) &&
	    !avoids_cycle_counter(opening))
		constraint->counters =
			PPE_FIXED(0) |
			(chained && attr->config1 & USER_READS ? 0 : constraint->counters);
	if ((opening->raw.config & EVENT_BITS) == INSTRUCTIONS &&
	    !(attr->config1 & (THRESHOLD | USER_READS)))
		constraint->counters |= ppe_counters_of(opening).fixed & PPE_FIXED(1);
	constraint->takes_pair = chained;
}

static bool drives_cpuid(const char *cpuid)
{
	int implementer = ppe_arm_implementer(cpuid);

	return implementer && implementer != PPE_IMPLEMENTER_APPLE;
}

const struct ppe_driver ppe_arm_pmuv3_driver = {
	.names = PPE_NAMES("armv[89]_*"),
	.kind = PPE_PMU_CORE,
	.capabilities = PPE_CAP_SKIPS_DISABLED,
	.arch = PPE_ARCH_ARM64,
	.vendor = "Arm",
	.drives_cpuid = drives_cpuid,
	.map_generic = map_generic,
	.aliases = ppe_arm_aliases,
	.family = ppe_arm_family,
	.lacks_extended_type = ppe_arm_lacks_extended_type,
	.checks = PPE_CHECKS(ppe_arm_check_extended_type, check_records_branches, check_chain,
			     check_user_reads, ppe_check_generic, check_filters),
	.counters = counters_of,
	.constrain = constrain,
	.probe = &(const struct ppe_probe){ .general = L1D_REFILLS,
					    .fixed = { { CYCLES }, { INSTRUCTIONS } } },
};
