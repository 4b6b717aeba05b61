/* AMD's core PMU: arch/x86/events/amd/core.c. */
#include "base/text.h"
#include "driver/x86/x86.h"

#include <errno.h>

#define EVENT_BITS 0xf000000ffULL

enum { CYCLES = 0x76, RETIRED_OPS = 0xc1, TAKEN_BRANCHES = 0xc4, PAIRED_EVENT = 0x003 };
enum { FIRST_ZEN = 0x17 };
enum { HIGHEST_IBS_PRECISION = 2, IBS_COUNTS_OPS = 1 << 19 };

/* amd_hw_cache_event_ids_f17h. Zen's L3 cache has a PMU of its own. */
/* clang-format off */
static const ppe_x86_cache_codes zen_codes = {
	[PPE_L1D] = { 0x0040, 0xc860, 0, 0, 0xff5a },
	[PPE_L1I] = { 0x0080, 0x0081, PPE_NEVER_STORES },
	[PPE_DTLB] = { 0xff45, 0xf045 },
	[PPE_ITLB] = { 0x0084, 0xff85, PPE_ONLY_LOADS },
	[PPE_BPU] = { 0x00c2, 0x00c3, PPE_ONLY_LOADS },
	[PPE_NODE] = { 0, 0, PPE_ONLY_LOADS },
};
/* clang-format on */

/* No other core driver has an event field in two pieces. */
static bool claims(const struct ppe_call *call, struct ppe_pmu *pmu)
{
	const struct ppe_field *event =
		ppe_equal(pmu->name, "cpu") ? ppe_pmu_format(call, pmu, "event") : NULL;

	return event && event->mask == EVENT_BITS;
}

static bool is_zen(const struct ppe_opening *opening)
{
	return ppe_x86_cpu(opening->call)->family >= FIRST_ZEN;
}

static struct ppe_raw_event map_generic(const struct ppe_opening *opening, uint32_t type,
					uint64_t config)
{
	return ppe_x86_map_generic(opening, type, config, is_zen(opening) ? &zen_codes : NULL);
}

static struct ppe_pmu *ibs_of(const struct ppe_opening *opening)
{
	return opening->attr->precise_ip ? ppe_pmu_named(opening->call->machine, "ibs_op") : NULL;
}

/* forward_event_to_ibs(). perf_init_event() does not follow an event that names its PMU's type. */
static struct ppe_pmu *forward(const struct ppe_opening *opening, struct ppe_attr *attr)
{
	struct ppe_pmu *ibs = ibs_of(opening);
	bool is_raw = !ppe_is_generic_type(attr->type);

	if (!ibs || attr->precise_ip > HIGHEST_IBS_PRECISION ||
	    (is_raw ? attr->config != CYCLES && attr->config != RETIRED_OPS :
		      attr->type != PPE_TYPE_HARDWARE || attr->config != PPE_HW_CYCLES))
		return NULL;
	ppe_pmu_load(opening->call, ibs);
	attr->type = ibs->type;
	attr->config = attr->config == RETIRED_OPS ? IBS_COUNTS_OPS : 0;
	return ibs;
}

/* amd_pmu_hw_config(), for a precise event that IBS does not take */
static struct ppe_refusal *check_not_for_ibs(const struct ppe_opening *opening)
{
	if (!ibs_of(opening))
		return NULL;
	if (opening->attr->precise_ip > HIGHEST_IBS_PRECISION)
		return ppe_with_remedy(
			ppe_refuse(opening, PPE_CODE_PRECISION_REFUSED, EOPNOTSUPP,
				   "AMD samples precisely through IBS, which stops at level %d",
				   HIGHEST_IBS_PRECISION),
			PPE_SET_PRECISE_IP, HIGHEST_IBS_PRECISION);
	return ppe_with_remedy(
		ppe_refuse(
			opening, PPE_CODE_PRECISION_REFUSED, ENOENT,
			"AMD samples precisely through IBS, which has only plain cycles and retired ops (rc1)"),
		PPE_SET_PRECISE_IP, 0);
}

/* amd_pmu_hw_config() */
static struct ppe_refusal *check_records_branches(const struct ppe_opening *opening)
{
	return ppe_has_branch_stack(opening->attr) ? ppe_x86_refuse_without_lbr(opening) : NULL;
}

/* Zen 3 samples a run of branches (BRS), where later cores keep the last ones (LBR). */
static bool uses_brs(const struct ppe_opening *opening)
{
	return ppe_has_branch_stack(opening->attr) && ppe_amd_zen_generation(opening->call) == 3;
}

/* amd_brs_hw_config(), amd_pmu_lbr_setup_filter() */
static struct ppe_refusal *check_branch_type(const struct ppe_opening *opening)
{
	enum {
		BRS_DEPTH = 16,
		NOT_IN_LBR = PPE_BRANCH_TRANSACTIONS | PPE_BRANCH_CALL_STACK | PPE_BRANCH_NO_FLAGS |
			     PPE_BRANCH_NO_CYCLES,
	};
	const struct ppe_attr *attr = opening->attr;

	if (uses_brs(opening)) {
		if (!attr->freq && attr->sample_period > BRS_DEPTH &&
		    !ppe_is_generic_type(attr->type) &&
		    (attr->config & (EVENT_BITS | 0xff84ff00)) == TAKEN_BRANCHES &&
		    (attr->branch_sample_type & ~(uint64_t)PPE_BRANCH_LEVELS) == PPE_BRANCH_ANY)
			return NULL;
		return ppe_refuse(
			opening, PPE_CODE_BRANCH_STACK_REFUSED, EINVAL,
			"Zen 3 records branches only for event %#x, with branch_type=any and a period above %d",
			TAKEN_BRANCHES, BRS_DEPTH);
	}
	if (!ppe_has_branch_stack(attr) || !(attr->branch_sample_type & NOT_IN_LBR))
		return NULL;
	return ppe_refuse(
		opening, PPE_CODE_BRANCH_STACK_REFUSED, EOPNOTSUPP,
		"AMD's LBR has no call stack and no transactions, and always records flags and cycles");
}

struct counters {
	unsigned int count;
	bool is_certain;
};

static const void *read_flags(const struct ppe_call *call, void *unused)
{
	struct counters *counters = PPE_NEW(call->arena, struct counters);
	const int is_extended = ppe_cpu_flag(call, "perfctr_core");

	(void)unused;
	counters->count = is_extended ? 6 : 4;
	counters->is_certain = ppe_platform(call) == PPE_BARE_METAL && is_extended >= 0;
	return counters;
}

/*
 * amd_core_pmu_init(). With perfmon_v2, CPUID gives the number, which is six on every CPU so far
 * and which a hypervisor may lower.
 */
static struct ppe_hw_counters counters_of(const struct ppe_opening *opening)
{
	const struct ppe_call *call = opening->call;
	const struct counters *counters = ppe_cached(call, &call->machine->cache, read_flags, NULL);

	return (struct ppe_hw_counters){
		.general = ppe_general_counters(counters->count),
		.order = PPE_FEWEST_CHOICES_FIRST,
		.watchdog = ppe_x86_has_watchdog(call) ? UINT32_MAX : 0,
		.most = counters->is_certain ? 0 : ppe_general_counters(counters->count),
	};
}

/* amd_get_event_constraints_f17h(), amd_get_event_constraints_f19h() */
static void constrain(const struct ppe_opening *opening, struct ppe_event_constraint *constraint)
{
	constraint->takes_pair = (opening->raw.config & EVENT_BITS) == PAIRED_EVENT &&
				 is_zen(opening) && ppe_cpu_flag(opening->call, "perfctr_core");
	if (uses_brs(opening))
		constraint->counters = 0x1;
}

static bool drives_cpuid(const char *cpuid)
{
	return ppe_after(cpuid, "AuthenticAMD") || ppe_after(cpuid, "HygonGenuine");
}

/* bsp_init_amd() */
unsigned int ppe_amd_zen_generation(const struct ppe_call *call)
{
	/* clang-format off */
	static const struct {
		uint8_t family, first, last, generation;
	} ranges[] = {
		{ 0x17, 0x00, 0x2f, 1 }, { 0x17, 0x50, 0x5f, 1 }, { 0x17, 0x30, 0x7f, 2 },
		{ 0x17, 0x90, 0x91, 2 }, { 0x17, 0xa0, 0xaf, 2 }, { 0x19, 0x10, 0x1f, 4 },
		{ 0x19, 0x00, 0x5f, 3 }, { 0x19, 0x60, 0xaf, 4 }, { 0x1a, 0x50, 0x5f, 6 },
		{ 0x1a, 0x00, 0x2f, 5 }, { 0x1a, 0x40, 0x7f, 5 }, { 0x1a, 0xd0, 0xd7, 5 },
		{ 0x1a, 0x80, 0xaf, 6 }, { 0x1a, 0xc0, 0xef, 6 },
	};
	/* clang-format on */
	const struct ppe_x86_cpu *cpu = ppe_x86_cpu(call);

	for (size_t i = 0; i < PPE_COUNT(ranges); i++)
		if (cpu->family == ranges[i].family && cpu->model >= ranges[i].first &&
		    cpu->model <= ranges[i].last)
			return ranges[i].generation;
	return 0;
}

static const char *table_model(const struct ppe_call *call)
{
	const unsigned int generation = ppe_amd_zen_generation(call);

	return generation ? ppe_sprintf(call->arena, "amdzen%u", generation) : NULL;
}

static bool has_tables(const struct ppe_call *call, struct ppe_pmu *pmu)
{
	(void)pmu;
	return ppe_x86_cpu(call)->family >= FIRST_ZEN;
}

static enum ppe_cpu_family family_of(const struct ppe_call *call, struct ppe_pmu *pmu)
{
	unsigned int family = ppe_x86_cpu(call)->family;

	(void)pmu;
	return family && family < FIRST_ZEN ? PPE_FAMILY_AMD_BEFORE_ZEN : PPE_FAMILY_ZEN;
}

const struct ppe_driver ppe_amd_core_driver = {
	.claims = claims,
	.kind = PPE_PMU_CORE,
	.vendor = "AMD",
	.drives_cpuid = drives_cpuid,
	.table_model = table_model,
	.has_tables = has_tables,
	.ignored_config = PPE_X86_CONTROL_BITS,
	.raw_lookalikes = PPE_NAMES("amd_df", "amd_l3"),
	.map_generic = map_generic,
	.family = family_of,
	.forward = forward,
	.checks = PPE_CHECKS(check_not_for_ibs, check_records_branches, ppe_x86_check_precision,
			     ppe_check_generic, check_branch_type, ppe_check_some_level),
	.counters = counters_of,
	.constrain = constrain,
	.probe = &(const struct ppe_probe){ .general = CYCLES },
};
