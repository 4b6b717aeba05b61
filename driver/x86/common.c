/* What Intel's and AMD's drivers share: the CPU's identity, and arch/x86/events/core.c. */
#include "base/text.h"
#include "driver/x86/x86.h"

#include <errno.h>
#include <inttypes.h>

/* From an identity such as GenuineIntel-6-8F-8. */
static const void *read_cpu(const struct ppe_call *call, void *unused)
{
	struct ppe_x86_cpu *cpu = PPE_NEW(call->arena, struct ppe_x86_cpu);
	char *rest = ppe_strdup(call->arena, ppe_identity(call)->cpuid);
	uint64_t family, model;

	(void)unused;
	strsep(&rest, "-");
	if (rest && !ppe_parse_number(strsep(&rest, "-"), &family) && family <= UINT8_MAX && rest &&
	    !ppe_parse_hex(strsep(&rest, "-"), &model) && model <= UINT8_MAX)
		*cpu = (struct ppe_x86_cpu){ family, model };
	return cpu;
}

const struct ppe_x86_cpu *ppe_x86_cpu(const struct ppe_call *call)
{
	return ppe_cached(call, &call->machine->cache, read_cpu, NULL);
}

bool ppe_x86_is_among(const struct ppe_call *call, const uint16_t *cpus)
{
	const struct ppe_x86_cpu *cpu = ppe_x86_cpu(call);

	while (*cpus && *cpus != PPE_X86_CPU(cpu->family, cpu->model))
		cpus++;
	return *cpus;
}

/*
 * x86_setup_perfctr(), set_ext_hw_attr(). Sysfs lists the map of hardware events, but not of
 * caches.
 */
struct ppe_raw_event ppe_x86_map_generic(const struct ppe_opening *opening, uint32_t type,
					 uint64_t config, const ppe_x86_cache_codes *codes)
{
	int32_t code;

	if (type == PPE_TYPE_HARDWARE)
		return ppe_map_as_listed(opening, type, config, NULL);
	if (!codes)
		return (struct ppe_raw_event){ .mapping = PPE_MAPPED_SOMEHOW };
	code = (*codes)[config & 0xff][ppe_x86_cache_column(config)];
	if (code <= 0)
		return (struct ppe_raw_event){ .mapping = code ? PPE_MEANINGLESS : PPE_UNMAPPED };
	return (struct ppe_raw_event){ .mapping = PPE_MAPPED, .config = code };
}

static const void *read_max_precise(const struct ppe_call *call, void *pmu)
{
	enum { HIGHEST = 3 };
	uint64_t *level = PPE_NEW(call->arena, uint64_t);

	*level = ppe_pmu_capability(call, pmu, "max_precise", false, HIGHEST);
	if (*level > HIGHEST)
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
	return samples ? NULL : ppe_x86_refuse_precise_count(opening);
}

struct ppe_refusal *ppe_x86_refuse_precise_count(const struct ppe_opening *opening)
{
	return ppe_with_remedy(ppe_refuse_for(opening, PPE_CODE_PRECISION_REFUSED, EINVAL,
					      PPE_CAUSE_PRECISE_BUT_COUNTING),
			       PPE_SET_PRECISE_IP, 0);
}

/* Every x86 core PMU has max_precise, so a machine without that was captured without its caps. */
struct ppe_refusal *ppe_x86_refuse_without_lbr(const struct ppe_opening *opening)
{
	if (ppe_pmu_capability(opening->call, opening->pmu, "branches", false, 0) ||
	    !ppe_pmu_read(opening->call, opening->pmu, "caps", "max_precise").text)
		return NULL;
	return ppe_refuse_branch_stack(opening, EOPNOTSUPP);
}

/* x86_add_exclusive() */
struct ppe_refusal *ppe_x86_check_exclusive(const struct ppe_opening *opening)
{
	enum { RECORDERS = PPE_ROLE_LBR | PPE_ROLE_BTS | PPE_ROLE_PT };

	if (!(opening->role & RECORDERS) ||
	    !((opening->siblings.roles | opening->in_use.roles) & RECORDERS & ~opening->role))
		return NULL;
	return ppe_refuse(
		opening, PPE_CODE_GROUP_REFUSED, EBUSY,
		"another event records branches in another way, and this CPU does one at a time");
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
	/* A guest's PMU may have no counters, but a paste may also leave the folder out. */
	if (!count && (ppe_is_partial(call) || !ppe_pmu_format_count(call, pmu)))
		return NULL;
	return ppe_refuse(opening, PPE_CODE_NO_SUCH_COUNTER, EINVAL,
			  "%s has only the counters in its events folder, and %#" PRIx64
			  " is none of them",
			  pmu->name, opening->attr->config);
}

struct ppe_hw_counters ppe_x86_free_running(const struct ppe_opening *opening)
{
	(void)opening;
	return (struct ppe_hw_counters){ .free_running = true };
}

/* On x86 the hard lockup detector is a pinned cycles event. Elsewhere it often takes no counter. */
bool ppe_x86_has_watchdog(const struct ppe_call *call)
{
	return ppe_kernel(call)->nmi_watchdog == 1;
}
