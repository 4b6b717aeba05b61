#include "driver/intel/model.h"

#include "base/text.h"
#include "driver/intel/models/cores.h"
#include "driver/intel/unmodelled.h"
#include "driver/x86/cpu.h"
#include "pmu/table/model.h"

struct cpu {
	const char *pmu_name;
	uint16_t models[8];
	const struct ppe_intel_core *core, *atom, *lowpower;
};

/* intel_pmu_init(). Of rows with one name, the first is the one that refuses least. */
/* clang-format off */
static const struct cpu cpus[] = {
	{ "nehalem", { 0x1a, 0x1e, 0x2e }, .core = &ppe_nehalem },
	{ "westmere", { 0x25, 0x2c, 0x2f }, .core = &ppe_westmere },
	{ "sandybridge", { 0x2d }, .core = &ppe_sandy_bridge_ep },
	{ "sandybridge", { 0x2a }, .core = &ppe_sandy_bridge },
	{ "ivybridge", { 0x3e }, .core = &ppe_ivy_bridge_ep },
	{ "ivybridge", { 0x3a }, .core = &ppe_ivy_bridge },
	{ "haswell", { 0x3c, 0x3f, 0x45, 0x46 }, .core = &ppe_haswell },
	{ "broadwell", { 0x3d, 0x47, 0x4f, 0x56 }, .core = &ppe_broadwell },
	{ "skylake", { 0x4e, 0x55, 0x5e, 0x8e, 0x9e, 0xa5, 0xa6 }, .core = &ppe_skylake },
	{ "icelake", { 0x7d, 0x7e, 0x8c, 0x8d, 0xa7 }, .core = &ppe_ice_lake },
	{ "icelake", { 0x6a, 0x6c }, .core = &ppe_ice_lake_x },
	{ "sapphire_rapids", { 0x8f, 0xcf }, .core = &ppe_golden_cove_x },
	{ "granite_rapids", { 0xad, 0xae }, .core = &ppe_redwood_cove_x },
	{ "panthercove", { PPE_X86_CPU(19, 0x01) }, .core = &ppe_panther_cove },

	{ "silvermont", { 0x37, 0x4a, 0x4c, 0x4d, 0x5a, 0x75 }, .core = &ppe_silvermont },
	{ "knights-landing", { 0x57, 0x85 }, .core = &ppe_knights_landing },
	{ "goldmont", { 0x5c, 0x5f }, .core = &ppe_goldmont },
	{ "goldmont_plus", { 0x7a }, .core = &ppe_goldmont_plus },
	{ "Tremont", { 0x86, 0x96, 0x9c }, .core = &ppe_tremont },
	{ "gracemont", { 0xbe }, .core = &ppe_gracemont },
	{ "crestmont", { 0xaf, 0xb6 }, .core = &ppe_crestmont },
	{ "darkmont", { 0xdd }, .core = &ppe_darkmont_x },

	{ "alderlake_hybrid", { 0x97, 0x9a, 0xb7, 0xba, 0xbf }, .core = &ppe_golden_cove, .atom = &ppe_gracemont },
	{ "meteorlake_hybrid", { 0xaa, 0xac, 0xb5 }, .core = &ppe_redwood_cove, .atom = &ppe_crestmont },
	{ "lunarlake_hybrid", { 0xbd }, .core = &ppe_lion_cove, .atom = &ppe_skymont },
	{ "arrowlake_hybrid", { 0xc6 }, .core = &ppe_lion_cove_arrow_lake, .atom = &ppe_skymont },
	{ "arrowlake_h_hybrid", { 0xc5 }, .core = &ppe_lion_cove_arrow_lake, .atom = &ppe_skymont, .lowpower = &ppe_crestmont },
	{ "pantherlake_hybrid", { 0xcc, 0xd5 }, .core = &ppe_lion_cove, .atom = &ppe_darkmont },
	{ "novalake_hybrid", { PPE_X86_CPU(18, 0x01), PPE_X86_CPU(18, 0x03) }, .core = &ppe_coyote_cove, .atom = &ppe_arctic_wolf },
};
/* clang-format on */

static const struct ppe_intel_core *core_behind(const struct cpu *cpu, const struct ppe_pmu *pmu)
{
	if (ppe_equal(pmu->name, "cpu_atom"))
		return cpu->atom;
	return ppe_equal(pmu->name, "cpu_lowpower") ? cpu->lowpower : cpu->core;
}

static const void *find_core(const struct ppe_call *call, void *pmu)
{
	const char *name = ppe_pmu_read(call, pmu, "caps", "pmu_name").text;
	const struct ppe_intel_core *numbered = NULL, *named = NULL;

	if (name && ppe_after(name, "generic_arch"))
		return ppe_intel_core_unknown_to_kernel(call, pmu);
	for (size_t i = 0; !numbered && i < PPE_COUNT(cpus); i++) {
		if (ppe_x86_is_among(call, cpus[i].models))
			numbered = core_behind(&cpus[i], pmu);
		if (!named && name && ppe_equal(name, cpus[i].pmu_name))
			named = core_behind(&cpus[i], pmu);
	}
	if (numbered)
		return numbered;
	/* A new CPU may have an old one's name and other counters. */
	return named && !ppe_pmu_counter_count(call, pmu) ? named :
							    ppe_intel_core_from_table(call, pmu);
}

const struct ppe_intel_core *ppe_intel_core_of(const struct ppe_call *call, struct ppe_pmu *pmu)
{
	return ppe_cached(call, &pmu->cache, find_core, pmu);
}
