/* The counter facility of s390: cpumf_pmu_event_init() in arch/s390/kernel/perf_cpum_cf.c. */
#include "driver/driver.h"

#include <errno.h>

enum { PROBLEM_STATE_CYCLES = 32, PROBLEM_STATE_INSTRUCTIONS, BASIC_SAMPLING = 0xb0000 };
enum { DIAGNOSTIC_SAMPLING = 0xbd000 };

/* cpumf_generic_events_basic */
static struct ppe_raw_event map_generic(const struct ppe_opening *opening, uint32_t type,
					uint64_t config)
{
	bool mapped = type == PPE_TYPE_HARDWARE && config <= PPE_HW_INSTRUCTIONS;

	(void)opening;
	return (struct ppe_raw_event){ mapped ? PPE_MAPPED : PPE_UNMAPPED, config, 0 };
}

/* cpumsf_pmu_event_init(). The sampling facility has the raw type, so it is asked first. */
static struct ppe_pmu *forward(const struct ppe_opening *opening, struct ppe_attr *attr)
{
	bool taken = attr->type == PPE_TYPE_RAW ?
			     attr->config == BASIC_SAMPLING || attr->config == DIAGNOSTIC_SAMPLING :
			     attr->type == PPE_TYPE_HARDWARE && attr->config == PPE_HW_CYCLES &&
				     attr->sample_period;

	return taken ? ppe_pmu_named(opening->call->machine, "cpum_sf") : NULL;
}

/* __hw_perf_event_init() */
static struct ppe_refusal *check_levels(const struct ppe_opening *opening)
{
	const struct ppe_attr *attr = opening->attr;
	uint64_t config =
		attr->type == PPE_TYPE_HARDWARE ? ppe_generic_config(attr->config) : attr->config;
	bool has_user_counter = attr->type == PPE_TYPE_HARDWARE ||
				(attr->type != PPE_TYPE_RAW &&
				 (config <= PPE_HW_INSTRUCTIONS || config == PROBLEM_STATE_CYCLES ||
				  config == PROBLEM_STATE_INSTRUCTIONS));

	if (attr->type == PPE_TYPE_HW_CACHE ||
	    (has_user_counter && (attr->exclude_kernel || !attr->exclude_user)))
		return NULL;
	return ppe_refuse_excludes(opening, PPE_EXCLUDE_LEVELS, EOPNOTSUPP);
}

/* The driver's table of generic events ends early. */
static struct ppe_refusal *check_generic(const struct ppe_opening *opening)
{
	struct ppe_refusal *refusal = ppe_check_generic(opening);

	if (refusal && opening->attr->type == PPE_TYPE_HARDWARE &&
	    ppe_generic_config(opening->attr->config) > PPE_HW_BUS_CYCLES)
		refusal->error = EOPNOTSUPP;
	return refusal;
}

const struct ppe_driver ppe_cpum_cf_driver = {
	.names = PPE_NAMES("cpum_cf"),
	.kind = PPE_PMU_CORE,
	.arch = PPE_ARCH_S390,
	.capabilities = PPE_CAP_CORE_WITHOUT_CPUS | PPE_CAP_SOFTWARE_CONTEXT,
	.map_generic = map_generic,
	.forward = forward,
	.sampling_error = ENOENT,
	.checks = PPE_CHECKS(check_levels, check_generic),
};
