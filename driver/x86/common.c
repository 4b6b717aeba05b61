#include "driver/x86/common.h"

#include "base/text.h"
#include "driver/generic.h"
#include "pmu/encode.h"
#include "pmu/kernel.h"
#include "pmu/sysfs-events.h"

#include <errno.h>
#include <inttypes.h>

/* x86_setup_perfctr(). Sysfs lists the hardware events that are mapped, but no cache event. */
enum ppe_mapping ppe_x86_map_generic(const struct ppe_call *call, struct ppe_pmu *pmu,
				     uint32_t type, uint64_t config, uint64_t *raw)
{
	return type == PPE_TYPE_HW_CACHE ? PPE_MAPPED_SOMEHOW :
					   ppe_map_as_listed(call, pmu, type, config, NULL, raw);
}

static const void *read_max_precise(const struct ppe_call *call, void *pmu)
{
	enum { HIGHEST = 3 };
	const char *text = ppe_pmu_read(call, pmu, "caps", "max_precise").text;
	uint64_t *level = PPE_NEW(call->arena, uint64_t);

	if (!text || ppe_parse_number(text, level) || *level > HIGHEST)
		*level = HIGHEST;
	return level;
}

/* x86_pmu_hw_config() */
struct ppe_refusal *ppe_x86_check_precision(const struct ppe_opening *opening)
{
	unsigned int wanted = opening->attr->precise_ip, most;
	bool samples = opening->attr->sample_period;
	struct ppe_pmu *pmu = opening->pmu;

	if (!wanted)
		return NULL;
	most = *(const uint64_t *)ppe_cached(opening->call, &pmu->cache, read_max_precise, pmu);
	if (wanted > most)
		return ppe_with_remedy(
			ppe_refuse(opening, PPE_CODE_PRECISION_REFUSED, EOPNOTSUPP,
				   "%s is precise up to level %u, and this asks for %u", pmu->name,
				   most, wanted),
			PPE_SET_PRECISE_IP, samples ? most : 0);
	if (!samples)
		return ppe_with_remedy(ppe_refuse_for(opening, PPE_CODE_PRECISION_REFUSED, EINVAL,
						      PPE_CAUSE_PRECISE_BUT_COUNTING),
				       PPE_SET_PRECISE_IP, 0);
	return NULL;
}

/* msr_event_init(), cstate_pmu_event_init(), rapl_pmu_event_init() */
struct ppe_refusal *ppe_x86_check_listed(const struct ppe_opening *opening)
{
	const struct ppe_call *call = opening->call;
	struct ppe_pmu *pmu = opening->pmu;
	size_t count = ppe_sysfs_event_count(call, pmu);
	uint64_t config;

	for (size_t i = 0; i < count; i++)
		if (!ppe_config_of(call, pmu, ppe_sysfs_definition(call, &pmu->events[i]),
				   &config) ||
		    config == opening->attr->config)
			return NULL;
	if (!count)
		return NULL;
	return ppe_refuse(opening, PPE_CODE_NO_SUCH_COUNTER, EINVAL,
			  "%s has only the counters in its events folder, and %#" PRIx64
			  " is none of them",
			  pmu->name, opening->attr->config);
}

/* On x86 the hard lockup detector is a pinned cycles event. Elsewhere it often takes no counter. */
bool ppe_x86_has_watchdog(const struct ppe_call *call)
{
	return ppe_kernel(call)->nmi_watchdog == 1;
}
