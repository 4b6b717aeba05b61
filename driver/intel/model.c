/* Finds the model of an Intel core from the CPU's identity, or from sysfs where it is unknown. */
#include "base/text.h"
#include "driver/intel/models/rows.h"
#include "pmu/table.h"

typedef PPE_VECTOR(struct ppe_intel_constraint) constraints;
typedef PPE_VECTOR(struct ppe_intel_register) registers;

static struct ppe_intel_core *new_core(const struct ppe_call *call, struct ppe_pmu *pmu)
{
	struct ppe_intel_core *core = PPE_NEW(call->arena, struct ppe_intel_core);
	unsigned int count = ppe_pmu_counter_count(call, pmu);

	core->name = "this CPU";
	core->general_count = count < PPE_FIRST_FIXED ? count : 0;
	core->fixed_mask = 0x7f;
	core->traits = PPE_SAMPLES_ANY_EVENT | PPE_LBR_CALL_STACK | PPE_LBR_BESIDE_PT |
		       PPE_SAMPLES_INTO_PT;
	return core;
}

/* intel_pmu_init(), for a CPU of which it knows only the version of the architecture. */
static const struct ppe_intel_core *
intel_core_unknown_to_kernel(const struct ppe_call *call, struct ppe_pmu *pmu, const char *name)
{
	static const ppe_x86_cache_codes none = { 0 };
	static const struct ppe_intel_cache_map cache_map = { .codes = &none };
	static const struct ppe_intel_constraint fixed[] = { THREE_FIXED, END };
	static const struct ppe_intel_constraint version_5[] = { THREE_FIXED,	   FIXED(0x0400, 3),
								 FIXED(0x0500, 4), FIXED(0x0600, 5),
								 FIXED(0x0700, 6), END };
	struct ppe_intel_core *core = new_core(call, pmu);

	core->is_architectural = true;
	core->traits &= ~PPE_LBR_BESIDE_PT;
	core->cache_map = &cache_map;
	core->constraints = fixed;
	core->precise_cycles[0] = core->precise_cycles[1] = CYCLES_BY_INSTRUCTIONS;
	if (ppe_ends_with(name, "v5+")) {
		core->constraints = version_5;
		core->traits |= PPE_ROWS_END_WITH_COUNTERS;
	}
	return core;
}

/* Names that share an event and a umask may each have any counter that one of them has. */
static void add_constraint(struct ppe_arena *arena, constraints *rows, uint32_t code,
			   uint32_t counters)
{
	const struct ppe_intel_constraint row = UMASKED(code, counters);

	for (size_t i = 0; i < rows->count; i++) {
		if (rows->items[i].mask == row.mask && rows->items[i].first == code) {
			rows->items[i].counters |= counters;
			return;
		}
	}
	PPE_PUSH(arena, rows, row);
}

/* The table says how many registers an event may use, and not which. */
static void add_registers(struct ppe_arena *arena, registers *rows, uint32_t code,
			  unsigned int count)
{
	struct ppe_intel_register row = { .code = code, .kind = PPE_OFFCORE, .valid = UINT64_MAX };

	if (code == PPE_INTEL_LOAD_LATENCY)
		row.kind = PPE_LATENCY;
	else if ((code & PPE_INTEL_EVENT) == 0xc6)
		row.kind = PPE_FRONTEND;
	else if (count < 2)
		return;
	for (size_t i = 0; i < rows->count; i++)
		if (rows->items[i].code == code)
			return;
	for (; row.number < count && row.number < PPE_MOST_REGISTERS_OF_A_KIND; row.number++)
		PPE_PUSH(arena, rows, row);
}

/*
 * For a core that the kernel knows and we do not: its driver presumably does as the vendor table
 * says.
 */
static const struct ppe_intel_core *intel_core_from_table(const struct ppe_call *call,
							  struct ppe_pmu *pmu)
{
	/* Every fixed counter that some core has, since the table's names for them vary. */
	static const struct ppe_intel_constraint fixed[] = {
		THREE_FIXED, NEWER_FIXED, FIXED_SLOTS, FIXED_TOPDOWN, FIXED(0x01c0, 0),
	};
	struct ppe_intel_core *core = new_core(call, pmu);
	ppe_definitions events = { 0 };
	constraints rows = { 0 };
	registers extra = { 0 };

	for (size_t i = 0; i < PPE_COUNT(fixed); i++)
		PPE_PUSH(call->arena, &rows, fixed[i]);
	ppe_pmu_unprovided_events(call, pmu, &events);
	for (size_t i = 0; i < events.count; i++) {
		const struct ppe_definition *event = events.items[i];
		uint64_t config;

		if (!ppe_config_of(call, pmu, event, &config))
			continue;
		config &= PPE_INTEL_EVENT_AND_UMASK;
		if (event->general_counters)
			add_constraint(call->arena, &rows, config, event->general_counters);
		add_registers(call->arena, &extra, config, event->extra_registers);
	}
	PPE_PUSH(call->arena, &rows, (struct ppe_intel_constraint)END);
	PPE_PUSH(call->arena, &extra, (struct ppe_intel_register)END);
	core->is_from_table = true;
	core->constraints = rows.items;
	core->registers = extra.items;
	/* The fixed counters after the one for slots are on the cores that have no slots. */
	if (ppe_sysfs_event(call, pmu, "slots"))
		core->fixed_mask = 0xf;
	if (ppe_sysfs_event(call, pmu, "mem-loads-aux"))
		core->traits |= PPE_NEEDS_MEM_LOADS_AUX;
	return core;
}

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
		return intel_core_unknown_to_kernel(call, pmu, name);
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
							    intel_core_from_table(call, pmu);
}

const struct ppe_intel_core *ppe_intel_core_of(const struct ppe_call *call, struct ppe_pmu *pmu)
{
	return ppe_cached(call, &pmu->cache, find_core, pmu);
}
