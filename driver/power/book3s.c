/* POWER's core PMU: arch/powerpc/perf/core-book3s.c. */
#include "base/text.h"
#include "driver/driver.h"

#include <errno.h>

/* The two events that have a counter to themselves, and the codes that count them on any other. */
enum { RUN_INSTRUCTIONS = 0x500fa, RUN_CYCLES = 0x600f4, INSTRUCTIONS = 0x2, CYCLES = 0x1e };
enum { PMC_SHIFT = 16, PMC_BITS = 0xf, PMC1_TO_PMC4 = 0x1e, FIRST_FIXED_PMC = 5, LAST_PMC = 6 };

static bool claims(const struct ppe_call *call, struct ppe_pmu *pmu)
{
	return ppe_equal(pmu->name, "cpu") && ppe_identity(call)->arch == PPE_ARCH_POWERPC;
}

/* On a CPU that it does not know, init_generic_compat_pmu() offers the architected events alone. */
static const char *architected_cpuid(const struct ppe_call *call)
{
	const struct ppe_pmu *cpu = ppe_pmu_named(call->machine, "cpu");
	const char *name = cpu ? ppe_pmu_read(call, cpu, "caps", "pmu_name").text : NULL;

	return name && (ppe_equal(name, "ISAv3") || ppe_equal(name, "GENERIC_COMPAT")) ?
		       "0x00ffffff" :
		       NULL;
}

/* 8 for POWER8 and so on, where the layout is that of isa207-common.c. Else 0. */
static unsigned int generation_of(const struct ppe_opening *opening)
{
	if (!ppe_pmu_has_format(opening->call, opening->pmu, "pmc"))
		return 0;
	if (ppe_pmu_has_format(opening->call, opening->pmu, "radix_scope"))
		return 10;
	if (ppe_pmu_has_format(opening->call, opening->pmu, "sdar_mode"))
		return 9;
	return ppe_pmu_has_format(opening->call, opening->pmu, "thresh_cmp") ? 8 : 0;
}

static struct ppe_raw_event map_generic(const struct ppe_opening *opening, uint32_t type,
					uint64_t config)
{
	/* The older drivers list their hardware events, and not their cache events. */
	if (type == PPE_TYPE_HW_CACHE && !generation_of(opening))
		return (struct ppe_raw_event){ .mapping = PPE_MAPPED_SOMEHOW };
	return ppe_map_as_listed(opening, type, config, NULL);
}

/* power_pmu_event_init(), hw_perf_cache_event(). The maps have -1 for what no CPU could count. */
static struct ppe_refusal *check_generic(const struct ppe_opening *opening)
{
	enum { L1I = 1, LAST_LEVEL = 2, NODE = 6, WRITE = 1 };
	struct ppe_refusal *refusal = ppe_check_generic(opening);
	const unsigned int cache = opening->attr->config & 0xff,
			   operation = opening->attr->config >> 8 & 0xff;

	if (refusal && refusal->error == ENOENT)
		refusal->error =
			opening->attr->type == PPE_TYPE_HW_CACHE &&
					(cache == NODE || (cache > LAST_LEVEL && operation) ||
					 (cache == L1I && operation == WRITE)) ?
				EINVAL :
				EOPNOTSUPP;
	return refusal;
}

static unsigned int pmc_of(uint64_t code)
{
	return code >> PMC_SHIFT & PMC_BITS;
}

/* isa207_get_constraint(). The top four bits are Linux's own. */
static struct ppe_refusal *check_pmc(const struct ppe_opening *opening)
{
	const uint64_t code = opening->raw.config << 4 >> 4;

	if (pmc_of(code) < FIRST_FIXED_PMC || code == RUN_INSTRUCTIONS || code == RUN_CYCLES ||
	    !generation_of(opening))
		return NULL;
	return ppe_refuse(
		opening, PPE_CODE_NO_SUCH_COUNTER, EINVAL,
		"the code names PMC%u; PMC5 counts only %#x, and PMC%d, the last, only %#x",
		pmc_of(code), RUN_INSTRUCTIONS, LAST_PMC, RUN_CYCLES);
}

/* check_excludes(). One register freezes all the counters in a mode. */
static struct ppe_refusal *check_modes_agree(const struct ppe_opening *opening)
{
	const struct ppe_attr *attr = opening->attr;

	for (size_t i = 0; i < opening->index; i++) {
		const struct ppe_member *other = &opening->group[i];

		if (other->pmu != opening->pmu)
			continue;
		if (other->attr.exclude_user == attr->exclude_user &&
		    other->attr.exclude_kernel == attr->exclude_kernel)
			return NULL;
		return ppe_refuse(opening, PPE_CODE_GROUP_REFUSED, EINVAL,
				  "on POWER, all the events of a group count in the same modes");
	}
	return NULL;
}

static struct ppe_hw_counters counters_of(const struct ppe_opening *opening)
{
	static const char *const fixed_names[PPE_MAX_FIXED] = { "PMC5", "PMC6" };

	if (!generation_of(opening))
		return (struct ppe_hw_counters){ 0 };
	return (struct ppe_hw_counters){ .general = PMC1_TO_PMC4,
					 .fixed = PPE_FIXED(0) | PPE_FIXED(1),
					 .order = PPE_FEWEST_CHOICES_FIRST,
					 .fixed_names = fixed_names };
}

static uint64_t counters_for(uint64_t code)
{
	const unsigned int pmc = pmc_of(code);

	if (pmc >= FIRST_FIXED_PMC)
		return PPE_FIXED(pmc - FIRST_FIXED_PMC);
	return pmc ? 1 << pmc : PMC1_TO_PMC4;
}

/* isa207_get_alternatives(): the driver may count either code of a pair for the other. */
static void constrain(const struct ppe_opening *opening, struct ppe_event_constraint *constraint)
{
	/* clang-format off */
	static const struct {
		uint32_t codes[2];
		uint8_t last_generation;
	} pairs[] = {
		{ { 0x10134, 0x301e2 }, 8 }, { { 0x10138, 0x40138 }, 8 }, { { 0x18082, 0x3e05e }, 8 },
		{ { 0x1d14e, 0x401e8 }, 8 }, { { 0x1e054, 0x4000a }, 8 }, { { 0x2013c, 0x3012e }, 8 },
		{ { 0x20036, 0x40036 }, 9 }, { { 0x200f2, 0x300f2 }, 9 }, { { 0x3e054, 0x400f0 }, 9 },
		{ { 0x200f4, RUN_CYCLES }, 9 }, { { 0x400fa, RUN_INSTRUCTIONS }, 9 },
	};
	/* clang-format on */
	const unsigned int generation = generation_of(opening);
	const uint64_t code = opening->raw.config;

	constraint->counters = counters_for(code);
	for (size_t i = 0; i < PPE_COUNT(pairs); i++)
		for (int j = 0; j < 2; j++)
			if (code == pairs[i].codes[j] && generation <= pairs[i].last_generation)
				constraint->counters |= counters_for(pairs[i].codes[!j]);
	/* Before POWER10, these stand in for each other only in a task, which is never idle. */
	if (generation < 10 && opening->target->system_wide)
		return;
	if (code == CYCLES || constraint->counters & counters_for(RUN_CYCLES))
		constraint->counters = PMC1_TO_PMC4 | counters_for(RUN_CYCLES);
	if (code == INSTRUCTIONS || constraint->counters & counters_for(RUN_INSTRUCTIONS))
		constraint->counters = PMC1_TO_PMC4 | counters_for(RUN_INSTRUCTIONS);
}

const struct ppe_driver ppe_power_book3s_driver = {
	.claims = claims,
	.kind = PPE_PMU_CORE,
	.arch = PPE_ARCH_POWERPC,
	.cpuid = architected_cpuid,
	.map_generic = map_generic,
	.checks = PPE_CHECKS(check_generic, check_pmc, check_modes_agree),
	.counters = counters_of,
	.constrain = constrain,
};
