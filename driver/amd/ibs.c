/* AMD's Instruction-Based Sampling: perf_ibs_init() in arch/x86/events/amd/ibs.c. */
#include "base/text.h"
#include "driver/x86/x86.h"

#include <errno.h>
#include <inttypes.h>

struct sampler {
	uint64_t period_bits; /* of config, which hold the period less its low four bits */
	uint64_t option_bits, l3_miss_only;
	unsigned int shortest_period; /* in Linux 7.3 */
	const char *latency;
	unsigned int longest_latency;
};

enum { SHORTEST_LATENCY = 128 };

/* perf_ibs_fetch_init(), perf_ibs_op_init() */
static const struct sampler *sampler_of(const struct ppe_opening *opening)
{
	static const struct sampler fetch = {
		0xffff, 1ULL << 57, 1ULL << 59, 0x10, "fetchlat", 1920
	};
	static const struct sampler op = { 0x7f0ffff, 1 << 19, 1 << 16, 0x90, "ldlat", 2048 };

	return ppe_equal(opening->pmu->name, "ibs_fetch") ? &fetch : &op;
}

/* 0 if the PMU has no such field. */
static uint64_t field_value(const struct ppe_opening *opening, const char *name)
{
	const struct ppe_field *field = ppe_pmu_format(opening->call, opening->pmu, name);

	if (!field || !field->mask)
		return 0;
	return (ppe_attr_config(opening->attr, field->word) & field->mask) >>
	       __builtin_ctzll(field->mask);
}

static struct ppe_refusal *check_config(const struct ppe_opening *opening)
{
	const struct sampler *sampler = sampler_of(opening);
	uint64_t unknown = opening->attr->config & ~sampler->period_bits & ~sampler->option_bits;

	if (unknown && ppe_pmu_has_format(opening->call, opening->pmu, "l3missonly"))
		unknown &= ~sampler->l3_miss_only;
	if (!unknown)
		return NULL;
	return ppe_refuse(opening, PPE_CODE_CONFIG_REFUSED, EINVAL,
			  "%s does not have the config bits %#" PRIx64, opening->pmu->name,
			  unknown);
}

/* Zen 6's IBS can filter by privilege level, and sysfs does not say so. */
static bool filters_levels(const struct ppe_opening *opening)
{
	const unsigned int generation = ppe_amd_zen_generation(opening->call);
	const unsigned int family = ppe_x86_cpu(opening->call)->family;
	const bool is_older = generation ? generation < 6 : family && family < 0x1a;

	return !is_older && ppe_follows(opening, PPE_LINUX_7_3) &&
	       ppe_assume(opening, PPE_ASSUMPTION_CPU_FEATURE);
}

static struct ppe_refusal *check_excludes(const struct ppe_opening *opening)
{
	struct ppe_refusal *refusal =
		ppe_refuse_excludes(opening, PPE_EXCLUDE_SIDES | PPE_EXCLUDE_IDLE, EINVAL);

	if (refusal)
		return refusal;
	refusal = ppe_refuse_excludes(opening, PPE_EXCLUDE_LEVELS, EINVAL);
	if (!refusal || field_value(opening, "swfilt") || filters_levels(opening))
		return NULL;
	if (ppe_pmu_has_format(opening->call, opening->pmu, "swfilt"))
		refusal->reason = "without swfilt=1";
	return refusal;
}

static struct ppe_refusal *check_period(const struct ppe_opening *opening)
{
	const struct sampler *sampler = sampler_of(opening);
	const struct ppe_attr *attr = opening->attr;
	uint64_t in_config = attr->config & sampler->period_bits;
	uint64_t period = in_config ? (in_config & 0xffff) << 4 | (in_config & ~0xffffULL) :
				      attr->sample_period;

	if (in_config && attr->sample_period)
		return ppe_refuse(opening, PPE_CODE_SAMPLING_REFUSED, EINVAL,
				  "the config holds a period too, and %s takes only one",
				  opening->pmu->name);
	if (!period)
		return ppe_is_forwarded(opening) ?
			       ppe_x86_refuse_precise_count(opening) :
			       ppe_refuse(opening, PPE_CODE_SAMPLING_REFUSED, EINVAL,
					  "%s samples, but cannot count", opening->pmu->name);
	if (attr->freq || period >= sampler->shortest_period ||
	    !ppe_follows(opening, PPE_LINUX_7_3))
		return NULL;
	return ppe_refuse(opening, PPE_CODE_SAMPLING_REFUSED, EINVAL,
			  "%s needs a period of at least %u", opening->pmu->name,
			  sampler->shortest_period);
}

static struct ppe_refusal *check_latency(const struct ppe_opening *opening)
{
	const struct sampler *sampler = sampler_of(opening);
	uint64_t latency = opening->attr->config1 ? field_value(opening, sampler->latency) : 0;

	if (!latency || (latency >= SHORTEST_LATENCY && latency <= sampler->longest_latency))
		return NULL;
	return ppe_refuse(opening, PPE_CODE_CONFIG_REFUSED, EINVAL, "%s is from %d to %u",
			  sampler->latency, SHORTEST_LATENCY, sampler->longest_latency);
}

static struct ppe_refusal *check_branch_stack(const struct ppe_opening *opening)
{
	return ppe_has_branch_stack(opening->attr) && ppe_follows(opening, PPE_LINUX_6_12) ?
		       ppe_check_no_branch_stack(opening) :
		       NULL;
}

/* validate_group(). An older driver opens a second event, and the group never runs. */
static struct ppe_refusal *check_alone(const struct ppe_opening *opening)
{
	if (opening->siblings.hardware != opening->pmu || !ppe_follows(opening, PPE_LINUX_6_12))
		return NULL;
	return ppe_refuse(opening, PPE_CODE_GROUP_REFUSED, EINVAL, "%s runs one event at a time",
			  opening->pmu->name);
}

/* In Linux 6.1 its task_ctx_nr is perf_invalid_context, as an uncore PMU's is. */
static unsigned int capabilities_of(const struct ppe_opening *opening)
{
	return ppe_follows(opening, PPE_LINUX_6_12) ? 0 : PPE_CAP_NO_TASK;
}

/* perf_ibs_add() */
static struct ppe_hw_counters counters_of(const struct ppe_opening *opening)
{
	(void)opening;
	return (struct ppe_hw_counters){ .general = 1,
					 .order = PPE_IN_OPENING_ORDER,
					 .is_not_validated = true };
}

const struct ppe_driver ppe_amd_ibs_driver = {
	.names = PPE_NAMES("ibs_*"),
	.kind = PPE_PMU_OTHER,
	.arch = PPE_ARCH_X86,
	.capabilities = PPE_CAP_NO_EVENTS,
	.capabilities_by_cpu = capabilities_of,
	.checks = PPE_CHECKS(check_config, check_branch_stack, check_excludes, check_period,
			     check_latency, check_alone),
	.counters = counters_of,
	.if_absent =
		"it needs an AMD CPU with ibs among its flags in /proc/cpuinfo; most hypervisors hide that",
};
