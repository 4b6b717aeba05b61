/* The counter facility of s390: cpumf_pmu_event_init() in arch/s390/kernel/perf_cpum_cf.c. */
#include "base/text.h"
#include "driver/driver.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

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

/* /proc/service_levels from the counter facility's line on, or "". */
static const void *read_facility(const struct ppe_call *call, void *unused)
{
	const char *levels =
		ppe_read(call->arena, &call->machine->reader, PPE_AREA_PROC, "service_levels").text;
	const char *line = levels ? strstr(levels, "Counter facility") : NULL;

	(void)unused;
	return line ? line : "";
}

/* The number after `key` in that line, or `if_absent`. */
static unsigned long facility_number(const struct ppe_call *call, const char *key, int base,
				     unsigned long if_absent)
{
	const char *at = strstr(ppe_cached(call, &call->machine->cache, read_facility, NULL), key);

	return at ? strtoul(at + strlen(key), NULL, base) : if_absent;
}

/* get_counter_set(), validate_ctr_version() */
static struct ppe_refusal *check_counter_set(const struct ppe_opening *opening)
{
	enum { LARGEST = 0xffff, NEWEST_VERSION = 6 };
	static const struct {
		const char *name;
		unsigned int first, last, authorization;
		unsigned int last_in[NEWEST_VERSION + 1]; /* by the second number of the version */
	} sets[] = {
		{ "basic", 0, 31, 0x02, { 31, 31, 31, 31, 31, 31, 31 } },
		{ "problem-state", 32, 63, 0x04, { 63, 63, 63, 63, 63, 63, 63 } },
		{ "crypto", 64, 127, 0x08, { 127, 79, 79, 79, 79, 79, 83 } },
		{ "extended", 128, 287, 0x01, { 0, 159, 175, 255, 255, 255, 287 } },
		{ "MT-diagnostic", 448, 495, 0x20, { 0, 0, 0, 0, 495, 495, 495 } },
	};
	const uint64_t counter = opening->raw.config;
	const unsigned long version = facility_number(opening->call, ".", 10, NEWEST_VERSION);

	if (ppe_is_generic_type(opening->attr->type))
		return NULL;
	for (size_t i = 0; i < PPE_COUNT(sets); i++) {
		if (counter < sets[i].first || counter > sets[i].last)
			continue;
		if (!(facility_number(opening->call, "authorization=", 16, UINT16_MAX) &
		      sets[i].authorization))
			return ppe_refuse(opening, PPE_CODE_NO_SUCH_COUNTER, ENOENT,
					  "this partition is not authorized for the %s counter set",
					  sets[i].name);
		if (counter <= sets[i].last_in[version < NEWEST_VERSION ? version : NEWEST_VERSION])
			return NULL;
		return ppe_refuse(opening, PPE_CODE_NO_SUCH_COUNTER, EOPNOTSUPP,
				  "this machine's %s counter set has no counter %" PRIu64,
				  sets[i].name, counter);
	}
	return ppe_refuse(opening, PPE_CODE_NO_SUCH_COUNTER, counter > LARGEST ? ENOENT : EINVAL,
			  "no counter set has a counter %" PRIu64
			  "; they are numbered 0 to 287, and 448 to 495",
			  counter);
}

const struct ppe_driver ppe_cpum_cf_driver = {
	.names = PPE_NAMES("cpum_cf"),
	.kind = PPE_PMU_CORE,
	.arch = PPE_ARCH_S390,
	.capabilities = PPE_CAP_CORE_WITHOUT_CPUS | PPE_CAP_SOFTWARE_CONTEXT,
	.map_generic = map_generic,
	.forward = forward,
	.sampling_error = ENOENT,
	.checks = PPE_CHECKS(check_levels, check_generic, check_counter_set),
};
