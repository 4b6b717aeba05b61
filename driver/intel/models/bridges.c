/* Sandy Bridge and Ivy Bridge. */
#include "driver/intel/models/cores.h"
#include "driver/intel/models/rows.h"

/* clang-format off */
#define SHARED_CODES \
	[PPE_L1D] = { 0xf1d0, 0x0151, 0xf2d0, 0x0851, 0, 0x024e }, \
	[PPE_L1I] = { 0, 0x0280, PPE_NEVER_STORES }, \
	[PPE_LL] = { 0x01b7, 0x01b7, 0x01b7, 0x01b7, 0x01b7, 0x01b7 }, \
	[PPE_ITLB] = { 0x1085, 0x0185, PPE_ONLY_LOADS }, \
	[PPE_BPU] = { 0x00c4, 0x00c5, PPE_ONLY_LOADS }, \
	[PPE_NODE] = { 0x01b7, 0x01b7, 0x01b7, 0x01b7, 0x01b7, 0x01b7 }

#define RESPONSES \
	.last_level = { 0x10081, 0x3fffc00081, 0x10102, 0x3fffc00102, 0x10030, 0x3fffc00030 }, \
	.node = { 0x1fffc00081, 0x1fff800081, 0x1fffc00102, 0x1fff800102, 0x1fffc00030, 0x1fff800030 }

#define MEMORY_UOPS EVENTS(0xd0, 0xd3, 0xf, .corrupts_sibling = true)
#define SHARED_PRECISE \
	EXACTLY(0x01c0, 0x2), EXACTLY(0x01cd, 0x8), EXACTLY(0x02cd, 0x8), EXACTLY(CYCLES_BY_UOPS, 0xf), \
	MEMORY_UOPS, ANY_PLAIN(0xf)

#define BOTH .general_count = 4, .fixed_mask = 0x7, .traits = PPE_DOUBLES_WITHOUT_SMT | PPE_SKID_NEEDS_LBR

/* A client has no remote memory to ask about. */
static const struct ppe_intel_register client_registers[] = {
	OFFCORE(0x01b7, 0, 0x3f807f8fff), OFFCORE(0x01bb, 1, 0x3f807f8fff), LATENCY(0x01cd), END
};
static const struct ppe_intel_register server_registers[] = {
	OFFCORE(0x01b7, 0, 0x3fffff8fff), OFFCORE(0x01bb, 1, 0x3fffff8fff), LATENCY(0x01cd), END
};

/* intel_pmu_init(): INTEL_SANDYBRIDGE */
static const ppe_x86_cache_codes snb_codes = { SHARED_CODES, [PPE_DTLB] = { 0x81d0, 0x0108, 0x82d0, 0x0149 } };
static const struct ppe_intel_cache_map snb_cache_map = { .codes = &snb_codes, RESPONSES };
static const struct ppe_intel_constraint snb_constraints[] = {
	THREE_FIXED, EVENT(0x48, 0x4), UMASKED(0x02a3, 0x4), UMASKED(0x04a3, 0xf), UMASKED(0x05a3, 0xf),
	UMASKED(0x06a3, 0x4), UMASKED(0x01c0, 0x2), EVENT(0xcd, 0x8), MEMORY_UOPS, END
};
static const struct ppe_intel_constraint snb_precise[] = { SHARED_PRECISE, END };

#define SANDY_BRIDGE \
	.name = "Sandy Bridge", BOTH, .cache_map = &snb_cache_map, .constraints = snb_constraints, \
	.precise = snb_precise, .precise_cycles = { CYCLES_BY_UOPS, CYCLES_BY_UOPS }

const struct ppe_intel_core ppe_sandy_bridge = { SANDY_BRIDGE, .registers = client_registers };
const struct ppe_intel_core ppe_sandy_bridge_ep = { SANDY_BRIDGE, .registers = server_registers };

/* intel_pmu_init(): INTEL_IVYBRIDGE */
static const ppe_x86_cache_codes ivb_codes = { SHARED_CODES, [PPE_DTLB] = { 0x81d0, 0x8108, 0x82d0, 0x0149 } };
static const struct ppe_intel_cache_map ivb_cache_map = { .codes = &ivb_codes, RESPONSES };
static const struct ppe_intel_constraint ivb_constraints[] = {
	THREE_FIXED, UMASKED(0x0148, 0x4), UMASKED(0x0279, 0xf), UMASKED(0x019c, 0xf), UMASKED(0x02a3, 0xf),
	UMASKED(0x04a3, 0xf), UMASKED(0x05a3, 0xf), UMASKED(0x06a3, 0xf), UMASKED(0x08a3, 0x4),
	UMASKED(0x0ca3, 0x4), UMASKED(0x01c0, 0x2), MEMORY_UOPS, END
};
static const struct ppe_intel_constraint ivb_precise[] = {
	EXACTLY(CYCLES_BY_PRECISE_INSTRUCTIONS, 0x2), SHARED_PRECISE, END
};

#define IVY_BRIDGE \
	.name = "Ivy Bridge", BOTH, .cache_map = &ivb_cache_map, .constraints = ivb_constraints, \
	.precise = ivb_precise, .precise_cycles = { CYCLES_BY_UOPS, CYCLES_BY_PRECISE_INSTRUCTIONS }

const struct ppe_intel_core ppe_ivy_bridge = { IVY_BRIDGE, .registers = client_registers };
const struct ppe_intel_core ppe_ivy_bridge_ep = { IVY_BRIDGE, .registers = server_registers };
/* clang-format on */
