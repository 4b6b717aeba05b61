#include "driver/intel/unmodelled.h"

#include "driver/intel/models/rows.h"
#include "pmu/catalog.h"
#include "pmu/encode.h"
#include "pmu/sysfs-events.h"
#include "pmu/table/model.h"

typedef PPE_VECTOR(struct ppe_intel_constraint) constraints;
typedef PPE_VECTOR(struct ppe_intel_register) registers;

static struct ppe_intel_core *new_core(const struct ppe_call *call, struct ppe_pmu *pmu)
{
	struct ppe_intel_core *core = PPE_NEW(call->arena, struct ppe_intel_core);
	unsigned int count = ppe_pmu_counter_count(call, pmu);

	core->name = "this CPU";
	core->general_count = count && count < PPE_FIRST_FIXED ? count : PPE_FIRST_FIXED;
	core->fixed_mask = 0x7f;
	core->traits = PPE_SAMPLES_ANY_EVENT | PPE_LBR_CALL_STACK | PPE_LBR_BESIDE_PT |
		       PPE_SAMPLES_INTO_PT;
	return core;
}

/* intel_pmu_init(), for a version of the architecture alone */
const struct ppe_intel_core *ppe_intel_core_unknown_to_kernel(const struct ppe_call *call,
							      struct ppe_pmu *pmu)
{
	static const ppe_x86_cache_codes none = { 0 };
	static const struct ppe_intel_cache_map cache_map = { .codes = &none };
	static const struct ppe_intel_constraint fixed[] = { THREE_FIXED, END };
	struct ppe_intel_core *core = new_core(call, pmu);

	core->cache_map = &cache_map;
	core->constraints = fixed;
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

const struct ppe_intel_core *ppe_intel_core_from_table(const struct ppe_call *call,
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
	core->constraints = rows.items;
	core->registers = extra.items;
	/* The fixed counters after the one for slots are on the cores that have no slots. */
	if (ppe_sysfs_event(call, pmu, "slots"))
		core->fixed_mask = 0xf;
	if (ppe_sysfs_event(call, pmu, "mem-loads-aux"))
		core->traits |= PPE_NEEDS_MEM_LOADS_AUX;
	return core;
}
