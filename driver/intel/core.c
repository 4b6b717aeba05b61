/* Intel's core PMUs: arch/x86/events/intel/core.c. */
#include "base/text.h"
#include "driver/generic.h"
#include "driver/intel/config.h"
#include "driver/intel/constraints.h"
#include "driver/intel/topdown.h"
#include "driver/x86/common.h"
#include "pmu/format.h"
#include "pmu/sysfs-events.h"

#include <errno.h>

enum { ROLE_CHECKPOINTED = PPE_ROLE_PRIVATE, SHORTEST_CHECKPOINTED_PERIOD = 0x7fffffff };

/* The formats tell the x86 drivers apart even in a snapshot without cpuinfo. */
static bool claims(const struct ppe_call *call, struct ppe_pmu *pmu)
{
	const struct ppe_field *event = ppe_pmu_format(call, pmu, "event");

	return ppe_after(pmu->name, "cpu_") ||
	       (event && event->mask == PPE_INTEL_EVENT && ppe_pmu_has_format(call, pmu, "pc")) ||
	       ppe_sysfs_event(call, pmu, "slots");
}

static unsigned int role_of(const struct ppe_call *call, struct ppe_pmu *pmu, uint64_t config)
{
	return ppe_intel_topdown_role(call, pmu, config) |
	       ((config & PPE_INTEL_EVENT_AND_UMASK) == PPE_INTEL_MEM_LOADS_AUX ?
			PPE_ROLE_AUXILIARY :
			0) |
	       (config & PPE_INTEL_IN_TX_CP ? ROLE_CHECKPOINTED : 0);
}

/* intel_pmu_hw_config() */
static struct ppe_refusal *check_load_latency(const struct ppe_opening *opening)
{
	static const char auxiliary[] = "mem-loads-aux";
	const struct ppe_attr *attr = opening->attr;
	struct ppe_refusal *refusal;

	if (!attr->sample_period || ppe_is_generic_type(attr->type) ||
	    (attr->config & PPE_INTEL_EVENT_AND_UMASK) != PPE_INTEL_LOAD_LATENCY ||
	    opening->siblings.roles & PPE_ROLE_AUXILIARY ||
	    !ppe_sysfs_event(opening->call, opening->pmu, auxiliary))
		return NULL;
	refusal = ppe_refuse(
		opening, PPE_CODE_NEEDS_MEM_LOADS_AUX, ENODATA,
		"to sample data sources, as perf mem does, this event needs %s before it in its group",
		auxiliary);
	refusal->remedy = (struct ppe_remedy){ .kind = PPE_ADD_SIBLING, .event = auxiliary };
	return refusal;
}

/* hsw_hw_config(), hsw_get_event_constraints() */
static struct ppe_refusal *check_transactions(const struct ppe_opening *opening)
{
	const struct ppe_attr *attr = opening->attr;

	if (ppe_is_generic_type(attr->type) ||
	    !(attr->config & (PPE_INTEL_IN_TX | PPE_INTEL_IN_TX_CP)) ||
	    !ppe_pmu_has_format(opening->call, opening->pmu, "in_tx_cp"))
		return NULL;
	if (attr->config & PPE_INTEL_ANY_THREAD || attr->precise_ip)
		return ppe_refuse(opening, PPE_CODE_PRECISION_REFUSED, EOPNOTSUPP,
				  "in_tx and in_tx_cp go with neither 'any' nor precise sampling");
	if (!(opening->role & ROLE_CHECKPOINTED))
		return NULL;
	if (attr->sample_period && !attr->freq &&
	    attr->sample_period < SHORTEST_CHECKPOINTED_PERIOD)
		return ppe_refuse(opening, PPE_CODE_SAMPLING_REFUSED, EOPNOTSUPP,
				  "in_tx_cp samples only with a period of at least %#x",
				  SHORTEST_CHECKPOINTED_PERIOD);
	if (opening->siblings.roles & ROLE_CHECKPOINTED)
		return ppe_refuse(opening, PPE_CODE_GROUP_REFUSED, EINVAL,
				  "only counter 2 has in_tx_cp, and the group uses it already");
	return NULL;
}

const struct ppe_driver ppe_intel_core_driver = {
	.names = PPE_NAMES("cpu_core", "cpu_atom", "cpu_lowpower"),
	.claims = claims,
	.kind = PPE_PMU_CORE,
	.arch = PPE_ARCH_X86,
	.capabilities = PPE_CAP_COPIED_BY_OLD_PERF,
	.ignored_config = PPE_X86_CONTROL_BITS,
	.map_generic = ppe_x86_map_generic,
	.checks = PPE_CHECKS(ppe_x86_check_precision, ppe_check_generic, ppe_intel_check_topdown,
			     check_load_latency, check_transactions),
	.role = role_of,
	.topdown = &ppe_intel_topdown,
	.counters = ppe_intel_counters,
	.constrain = ppe_intel_constrain,
	.if_event_absent = ppe_intel_if_topdown_absent,
};
