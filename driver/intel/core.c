/* Intel's core PMUs: arch/x86/events/intel/core.c. */
#include "base/text.h"
#include "driver/intel/intel.h"

#include <errno.h>

enum { SHORTEST_CHECKPOINTED_PERIOD = 0x7fffffff };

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
	       (config & PPE_INTEL_IN_TX_CP ? PPE_ROLE_CHECKPOINTED : 0);
}

/* intel_ds_pebs_init() */
static unsigned int capabilities_of(const struct ppe_opening *opening)
{
	const struct ppe_intel_core *core = ppe_intel_core_of(opening->call, opening->pmu);

	if (!opening->attr->aux_output || !ppe_equal(opening->pmu->name, "cpu") ||
	    !(core->traits & PPE_SAMPLES_INTO_PT))
		return 0;
	return !(core->is_architectural || core->is_from_table) ||
			       ppe_assume(opening, PPE_ASSUMPTION_CPU_FEATURE) ?
		       PPE_CAP_AUX_OUTPUT :
		       0;
}

/* set_ext_hw_attr() */
static struct ppe_raw_event map_generic(const struct ppe_opening *opening, uint32_t type,
					uint64_t config)
{
	const struct ppe_intel_cache_map *map =
		type == PPE_TYPE_HW_CACHE ?
			ppe_intel_core_of(opening->call, opening->pmu)->cache_map :
			NULL;
	struct ppe_raw_event raw;

	if (map && map->in_7_3 && ppe_follows(opening, PPE_LINUX_7_3))
		map = map->in_7_3;
	raw = ppe_x86_map_generic(opening, type, config, map ? map->codes : NULL);
	if (map && (config & 0xff) == PPE_LL)
		raw.config1 = map->last_level[ppe_x86_cache_column(config)];
	if (map && (config & 0xff) == PPE_NODE)
		raw.config1 = map->node[ppe_x86_cache_column(config)];
	return raw;
}

static enum ppe_cpu_family family_of(const struct ppe_call *call, struct ppe_pmu *pmu)
{
	return ppe_intel_core_of(call, pmu)->traits & PPE_NO_L3 ? PPE_FAMILY_INTEL_WITHOUT_L3 :
								  PPE_FAMILY_INTEL;
}

static bool drives_cpuid(const char *cpuid)
{
	return ppe_after(cpuid, "GenuineIntel");
}

/* The event and umask as they were asked for, or 0 for a generic event. */
static unsigned int written_code(const struct ppe_attr *attr)
{
	return ppe_is_generic_type(attr->type) ? 0 : attr->config & PPE_INTEL_EVENT_AND_UMASK;
}

/* x86_pmu_hw_config() */
static struct ppe_refusal *check_period(const struct ppe_opening *opening)
{
	const struct ppe_attr *attr = opening->attr;
	const struct ppe_intel_core *core;
	unsigned int shortest;

	if (!attr->sample_period)
		return NULL;
	core = ppe_intel_core_of(opening->call, opening->pmu);
	shortest = core->shortest_period.any;
	if (written_code(attr) == PPE_INTEL_PRECISE_INSTRUCTIONS &&
	    core->shortest_period.instructions)
		shortest = core->shortest_period.instructions;
	if (attr->precise_ip == 3 && core->shortest_period.level_3)
		shortest = core->shortest_period.level_3;
	/* Linux 5.10 takes a frequency for a period here. */
	if (attr->sample_period >= shortest ||
	    (attr->freq && ppe_follows(opening, PPE_LINUX_6_1)) ||
	    (core->shortest_period.since && !ppe_follows(opening, core->shortest_period.since)))
		return NULL;
	return ppe_refuse(opening, PPE_CODE_SAMPLING_REFUSED, EINVAL,
			  "on %s this event needs a period of at least %u", core->name, shortest);
}

/* intel_pmu_hw_config() */
static struct ppe_refusal *check_guest_lbr(const struct ppe_opening *opening)
{
	bool precise = opening->attr->precise_ip;

	if (written_code(opening->attr) != PPE_INTEL_GUEST_LBR ||
	    (!precise && !ppe_intel_is_guest_lbr(opening)))
		return NULL;
	return ppe_refuse(
		opening, precise ? PPE_CODE_PRECISION_REFUSED : PPE_CODE_COUNTS_NOTHING,
		precise ? EINVAL : 0,
		"the driver keeps %#x for lending the LBR to a guest, so it counts nothing",
		PPE_INTEL_GUEST_LBR);
}

/* intel_pmu_hw_config() */
static struct ppe_refusal *check_aux_output(const struct ppe_opening *opening)
{
	if (!opening->attr->aux_output || opening->attr->precise_ip)
		return NULL;
	return ppe_refuse(opening, PPE_CODE_GROUP_REFUSED, EINVAL,
			  "only precise samples can go into a trace, so aux-output needs 'p'");
}

/* intel_pmu_hw_config() */
static struct ppe_refusal *check_load_latency(const struct ppe_opening *opening)
{
	static const char auxiliary[] = "mem-loads-aux";
	const struct ppe_attr *attr = opening->attr;
	struct ppe_refusal *refusal;

	if (!attr->sample_period || written_code(attr) != PPE_INTEL_LOAD_LATENCY ||
	    opening->siblings.roles & PPE_ROLE_AUXILIARY ||
	    !ppe_intel_has(opening, PPE_NEEDS_MEM_LOADS_AUX) ||
	    !(attr->sample_type & PPE_SAMPLE_DATA_SRC ||
	      (!opening->member->sample_type_is_final &&
	       ppe_assume(opening, PPE_ASSUMPTION_SAMPLES_DATA_SOURCES))))
		return NULL;
	/* An event string cannot ask for data sources, so for one this is only advice. */
	refusal = ppe_refuse(
		opening, PPE_CODE_NEEDS_MEM_LOADS_AUX,
		attr->sample_type & PPE_SAMPLE_DATA_SRC ? ENODATA : 0,
		"to sample data sources, as perf mem does, this event needs %s before it in its group, or it gets ENODATA",
		auxiliary);
	refusal->remedy = (struct ppe_remedy){ .kind = PPE_ADD_SIBLING, .event = auxiliary };
	return refusal;
}

/* intel_pmu_hw_config() */
static struct ppe_refusal *check_any_thread(const struct ppe_opening *opening)
{
	if (!(opening->raw.config & PPE_INTEL_ANY_THREAD))
		return NULL;
	if (ppe_is_hidden(opening, PPE_INTEL_ANY_THREAD_PROBE))
		return ppe_refuse(
			opening, PPE_CODE_HIDDEN_FROM_GUEST, EINVAL,
			"'any' needs version 3 of the PMU's architecture, and a hypervisor gives its guest version 2");
	return ppe_require_level(opening, 0, "counting the other thread of a core");
}

/* hsw_hw_config() */
static struct ppe_refusal *check_transactions(const struct ppe_opening *opening)
{
	const struct ppe_attr *attr = opening->attr;
	uint64_t config =
		opening->raw.config & PPE_INTEL_TSX_BITS ? ppe_intel_hardware_config(opening) : 0;

	if (config & PPE_INTEL_TSX_BITS && (config & PPE_INTEL_ANY_THREAD || attr->precise_ip))
		return ppe_with_remedy(
			ppe_refuse(opening, PPE_CODE_PRECISION_REFUSED, EOPNOTSUPP,
				   "in_tx and in_tx_cp go with neither 'any' nor precise sampling"),
			PPE_SET_PRECISE_IP, 0);
	/* The driver takes a frequency for a period here. */
	if (config & PPE_INTEL_IN_TX_CP && attr->sample_period &&
	    attr->sample_period < SHORTEST_CHECKPOINTED_PERIOD)
		return ppe_refuse(opening, PPE_CODE_SAMPLING_REFUSED, EOPNOTSUPP,
				  "in_tx_cp samples only with a period of at least %#x",
				  SHORTEST_CHECKPOINTED_PERIOD);
	if (config & PPE_INTEL_IN_TX_CP && opening->siblings.roles & PPE_ROLE_CHECKPOINTED)
		return ppe_refuse(opening, PPE_CODE_GROUP_REFUSED, EINVAL,
				  "only counter 2 has in_tx_cp, and the group uses it already");
	return NULL;
}

static bool has_tables(const struct ppe_call *call, struct ppe_pmu *pmu)
{
	return !ppe_intel_core_of(call, pmu)->is_from_table;
}

/* intel_pmu_check_extra_regs() tries each register, and a guest may lack any of them. */
static size_t hideable(const struct ppe_call *call, struct ppe_pmu *pmu,
		       uint64_t configs[PPE_MOST_HIDEABLE])
{
	const struct ppe_intel_register *row = ppe_intel_core_of(call, pmu)->registers;
	size_t count = 0;

	configs[count++] = PPE_INTEL_ANY_THREAD_PROBE;
	if (ppe_sysfs_event(call, pmu, "slots"))
		configs[count++] = PPE_INTEL_FIRST_METRIC;
	for (; row && row->kind && count < PPE_MOST_HIDEABLE; row++)
		configs[count++] = row->code;
	return count;
}

/* A driver that has the metrics refuses one that slots does not lead. */
static bool says_hidden(uint64_t config, int error)
{
	if (config == PPE_INTEL_FIRST_METRIC)
		return !error;
	return error == (config == PPE_INTEL_ANY_THREAD_PROBE ? EINVAL : ENXIO);
}

/* Fixed counters 4 to 6 have the small cores' topdown events, and in some kernels only a code. */
static const struct ppe_probe probe = { PPE_INTEL_BRANCHES,
					{ { PPE_INTEL_INSTRUCTIONS },
					  { PPE_INTEL_CYCLES },
					  { 0x0300 },
					  { 0x0400 },
					  { 0x0073, 0x0500 },
					  { 0x019c, 0x0600 },
					  { 0x02c2, 0x0700 } },
					hideable,
					says_hidden };

const struct ppe_driver ppe_intel_core_driver = {
	.names = PPE_NAMES("cpu_core", "cpu_atom", "cpu_lowpower"),
	.claims = claims,
	.kind = PPE_PMU_CORE,
	.arch = PPE_ARCH_X86,
	.capabilities = PPE_CAP_GENERIC_IN_OLD_PERF,
	.vendor = "Intel",
	.drives_cpuid = drives_cpuid,
	.has_tables = has_tables,
	.capabilities_by_cpu = capabilities_of,
	.ignored_config = PPE_X86_CONTROL_BITS,
	.map_generic = map_generic,
	.family = family_of,
	.checks = PPE_CHECKS(ppe_x86_check_precision, ppe_intel_check_skid_branches, check_period,
			     ppe_check_generic, ppe_intel_check_register, ppe_intel_check_bts,
			     check_guest_lbr, ppe_intel_check_branch_counters, ppe_intel_check_lbr,
			     check_aux_output, ppe_intel_check_reload, ppe_intel_check_topdown,
			     check_load_latency, check_any_thread, check_transactions,
			     ppe_intel_check_some_counter, ppe_intel_check_topdown_is_there,
			     ppe_intel_check_register_in_effect, ppe_check_some_level),

	.role = role_of,
	.role_when_opened = ppe_intel_branch_role,
	.topdown = &ppe_intel_topdown,
	.counters = ppe_intel_counters,
	.constrain = ppe_intel_constrain,
	.probe = &probe,
	.if_event_absent = ppe_intel_if_topdown_absent,
};
