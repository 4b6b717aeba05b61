/* AMD's core PMU: arch/x86/events/amd/core.c. */
#include "base/text.h"
#include "driver/generic.h"
#include "driver/x86/common.h"
#include "pmu/format.h"

#include <errno.h>

#define EVENT_BITS 0xf000000ffULL

enum { CYCLES = 0x76, RETIRED_OPS = 0xc1, PAIRED_EVENT = 0x003 };
enum { FIRST_WITH_SIX_COUNTERS = 0x15, FIRST_ZEN = 0x17, HIGHEST_IBS_PRECISION = 2 };

/* No other core driver has an event field in two pieces. */
static bool claims(const struct ppe_call *call, struct ppe_pmu *pmu)
{
	const struct ppe_field *event =
		ppe_equal(pmu->name, "cpu") ? ppe_pmu_format(call, pmu, "event") : NULL;

	return event && event->mask == EVENT_BITS;
}

/* 0 if it is not known. */
static uint64_t cpu_family(const struct ppe_call *call)
{
	char *rest = ppe_strdup(call->arena, ppe_identity(call)->cpuid);
	uint64_t family;

	strsep(&rest, "-");
	return rest && !ppe_parse_number(strsep(&rest, "-"), &family) ? family : 0;
}

/* amd_pmu_hw_config(), forward_event_to_ibs() */
static struct ppe_refusal *check_precision(const struct ppe_opening *opening)
{
	const struct ppe_attr *attr = opening->attr;
	uint64_t raw;

	if (!attr->precise_ip || !ppe_pmu_named(opening->call->machine, "ibs_op"))
		return ppe_x86_check_precision(opening);
	if (attr->precise_ip > HIGHEST_IBS_PRECISION)
		return ppe_with_remedy(
			ppe_refuse(opening, PPE_CODE_PRECISION_REFUSED, EOPNOTSUPP,
				   "AMD samples precisely through IBS, which stops at level %d",
				   HIGHEST_IBS_PRECISION),
			PPE_SET_PRECISE_IP, HIGHEST_IBS_PRECISION);
	if (ppe_raw_config(opening->call, opening->driver, opening->pmu, attr->type, attr->config,
			   &raw) != PPE_MAPPED ||
	    raw == CYCLES || raw == RETIRED_OPS)
		return NULL;
	return ppe_with_remedy(
		ppe_refuse(
			opening, PPE_CODE_PRECISION_REFUSED, ENOENT,
			"AMD samples precisely through IBS, which has only cycles and retired ops (rc1)"),
		PPE_SET_PRECISE_IP, 0);
}

/* amd_core_pmu_init() */
static struct ppe_hw_counters counters_of(const struct ppe_call *call, struct ppe_pmu *pmu)
{
	uint64_t family = cpu_family(call);
	uint64_t general = ppe_general_counters(family && family < FIRST_WITH_SIX_COUNTERS ? 4 : 6);

	(void)pmu;
	return (struct ppe_hw_counters){ .general = general,
					 .scheduler = PPE_MOVES_EVENTS,
					 .watchdog = ppe_x86_has_watchdog(call) ? general : 0 };
}

/* amd_is_pair_event_code() */
static void constrain(const struct ppe_call *call, const struct ppe_member *member, uint64_t raw,
		      struct ppe_demand *demand)
{
	(void)member;
	demand->takes_pair = (raw & EVENT_BITS) == PAIRED_EVENT && cpu_family(call) >= FIRST_ZEN;
}

const struct ppe_driver ppe_amd_core_driver = {
	.claims = claims,
	.kind = PPE_PMU_CORE,
	.ignored_config = PPE_X86_CONTROL_BITS,
	.map_generic = ppe_x86_map_generic,
	.checks = PPE_CHECKS(check_precision, ppe_check_generic),
	.counters = counters_of,
	.constrain = constrain,
};
