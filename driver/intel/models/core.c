/* Intel's Core line, from Nehalem on: the tables of arch/x86/events/intel/core.c and ds.c. */
#include "driver/intel/models/rows.h"

/* Nehalem and Westmere. */

/* clang-format off */
#define NHM_CODES \
	[PPE_L1D] = { 0x010b, 0x0151, 0x020b, 0x0251, 0x014e, 0x024e }, \
	[PPE_L1I] = { 0x0380, 0x0280, PPE_NEVER_STORES }, \
	[PPE_LL] = { 0x01b7, 0x01b7, 0x01b7, 0x01b7, 0x01b7, 0x01b7 }, \
	[PPE_BPU] = { 0x00c4, 0x03e8, PPE_ONLY_LOADS }, \
	[PPE_NODE] = { 0x01b7, 0x01b7, 0x01b7, 0x01b7, 0x01b7, 0x01b7 }

#define NHM_RESPONSES \
	.last_level = { 0xf701, 0xf001, 0xf70a, 0xf00a, 0xf730, 0xf030 }, \
	.node = { 0x7001, 0x2001, 0x700a, 0x200a, 0x7030, 0x2030 }

#define NHM_PRECISE \
	EXACTLY(0x100b, 0xf), EXACTLY(0x010c, 0xf), PLAIN_EVENT(0x0f, 0xf), PLAIN_EVENT(0xc0, 0xf), \
	EVENT(0xc2, 0xf), PLAIN_EVENT(0xc4, 0xf), PLAIN_EVENT(0xc7, 0xf), EXACTLY(0x20c8, 0xf), \
	PLAIN_EVENT(0xcb, 0xf), PLAIN_EVENT(0xf7, 0xf), EXACTLY(CYCLES_BY_INSTRUCTIONS, 0xf)

#define NHM_COMMON \
	.general_count = 4, .fixed_mask = 0x7, .traits = PPE_SKID_NEEDS_LBR | PPE_COARSE_LBR_FILTER, \
	.precise_cycles = { CYCLES_BY_INSTRUCTIONS, CYCLES_BY_INSTRUCTIONS }

/* intel_pmu_init(): INTEL_NEHALEM */
static const ppe_x86_cache_codes nehalem_codes = {
	NHM_CODES,
	[PPE_DTLB] = { 0x0f40, 0x0108, 0x0f41, 0x010c },
	[PPE_ITLB] = { 0x01c0, 0x20c8, PPE_ONLY_LOADS },
};

const struct ppe_intel_core ppe_nehalem = {
	.name = "Nehalem", NHM_COMMON,
	.cache_map = CACHE_MAP(&nehalem_codes, NHM_RESPONSES),
	.constraints = CONSTRAINTS(THREE_FIXED, EVENTS(0x40, 0x43, 0x3), EVENT(0x48, 0x3), EVENT(0x4e, 0x3),
				   EVENT(0x51, 0x3), EVENT(0x63, 0x3)),
	.precise = CONSTRAINTS(NHM_PRECISE, EXACTLY(0x02c5, 0xf)),
	.registers = REGISTERS(OFFCORE(0x01b7, 0, 0xffff), LATENCY(0x100b)),
	.shortest_period.any = 32,
};

/* intel_pmu_init(): INTEL_WESTMERE */
static const ppe_x86_cache_codes westmere_codes = {
	NHM_CODES,
	[PPE_DTLB] = { 0x010b, 0x0108, 0x020b, 0x010c },
	[PPE_ITLB] = { 0x01c0, 0x0185, PPE_ONLY_LOADS },
};

const struct ppe_intel_core ppe_westmere = {
	.name = "Westmere", NHM_COMMON,
	.cache_map = CACHE_MAP(&westmere_codes, NHM_RESPONSES),
	.constraints = CONSTRAINTS(THREE_FIXED, EVENT(0x51, 0x3), EVENT(0x60, 0x1), EVENT(0x63, 0x3), EVENT(0xb3, 0x1)),
	.precise = CONSTRAINTS(NHM_PRECISE, PLAIN_EVENT(0xc5, 0xf)),
	.registers = REGISTERS(OFFCORE(0x01b7, 0, 0xffff), OFFCORE(0x01bb, 1, 0xffff), LATENCY(0x100b)),
};

/* Sandy Bridge and Ivy Bridge. */

#define SNB_CODES \
	[PPE_L1D] = { 0xf1d0, 0x0151, 0xf2d0, 0x0851, 0, 0x024e }, \
	[PPE_L1I] = { 0, 0x0280, PPE_NEVER_STORES }, \
	[PPE_LL] = { 0x01b7, 0x01b7, 0x01b7, 0x01b7, 0x01b7, 0x01b7 }, \
	[PPE_ITLB] = { 0x1085, 0x0185, PPE_ONLY_LOADS }, \
	[PPE_BPU] = { 0x00c4, 0x00c5, PPE_ONLY_LOADS }, \
	[PPE_NODE] = { 0x01b7, 0x01b7, 0x01b7, 0x01b7, 0x01b7, 0x01b7 }

#define SNB_RESPONSES \
	.last_level = { 0x10081, 0x3fffc00081, 0x10102, 0x3fffc00102, 0x10030, 0x3fffc00030 }, \
	.node = { 0x1fffc00081, 0x1fff800081, 0x1fffc00102, 0x1fff800102, 0x1fffc00030, 0x1fff800030 }

#define MEMORY_UOPS EVENTS(0xd0, 0xd3, 0xf, .corrupts_sibling = true)
#define SNB_PRECISE \
	EXACTLY(0x01c0, 0x2), EXACTLY(0x01cd, 0x8), EXACTLY(0x02cd, 0x8), EXACTLY(CYCLES_BY_UOPS, 0xf), \
	MEMORY_UOPS, ANY_PLAIN(0xf)

#define SNB_COMMON .general_count = 4, .fixed_mask = 0x7, .traits = PPE_DOUBLES_WITHOUT_SMT | PPE_SKID_NEEDS_LBR

/* A client has no remote memory to ask about. */
static const struct ppe_intel_register client_registers[] = {
	OFFCORE(0x01b7, 0, 0x3f807f8fff), OFFCORE(0x01bb, 1, 0x3f807f8fff), LATENCY(0x01cd), END
};
static const struct ppe_intel_register server_registers[] = {
	OFFCORE(0x01b7, 0, 0x3fffff8fff), OFFCORE(0x01bb, 1, 0x3fffff8fff), LATENCY(0x01cd), END
};

/* intel_pmu_init(): INTEL_SANDYBRIDGE */
static const ppe_x86_cache_codes snb_codes = { SNB_CODES, [PPE_DTLB] = { 0x81d0, 0x0108, 0x82d0, 0x0149 } };
static const struct ppe_intel_cache_map snb_cache_map = { .codes = &snb_codes, SNB_RESPONSES };
static const struct ppe_intel_constraint snb_constraints[] = {
	THREE_FIXED, EVENT(0x48, 0x4), UMASKED(0x02a3, 0x4), UMASKED(0x04a3, 0xf), UMASKED(0x05a3, 0xf),
	UMASKED(0x06a3, 0x4), UMASKED(0x01c0, 0x2), EVENT(0xcd, 0x8), MEMORY_UOPS, END
};
static const struct ppe_intel_constraint snb_precise[] = { SNB_PRECISE, END };

#define SANDY_BRIDGE \
	.name = "Sandy Bridge", SNB_COMMON, .cache_map = &snb_cache_map, .constraints = snb_constraints, \
	.precise = snb_precise, .precise_cycles = { CYCLES_BY_UOPS, CYCLES_BY_UOPS }

const struct ppe_intel_core ppe_sandy_bridge = { SANDY_BRIDGE, .registers = client_registers };
const struct ppe_intel_core ppe_sandy_bridge_ep = { SANDY_BRIDGE, .registers = server_registers };

/* intel_pmu_init(): INTEL_IVYBRIDGE */
static const ppe_x86_cache_codes ivb_codes = { SNB_CODES, [PPE_DTLB] = { 0x81d0, 0x8108, 0x82d0, 0x0149 } };
static const struct ppe_intel_cache_map ivb_cache_map = { .codes = &ivb_codes, SNB_RESPONSES };
static const struct ppe_intel_constraint ivb_constraints[] = {
	THREE_FIXED, UMASKED(0x0148, 0x4), UMASKED(0x0279, 0xf), UMASKED(0x019c, 0xf), UMASKED(0x02a3, 0xf),
	UMASKED(0x04a3, 0xf), UMASKED(0x05a3, 0xf), UMASKED(0x06a3, 0xf), UMASKED(0x08a3, 0x4),
	UMASKED(0x0ca3, 0x4), UMASKED(0x01c0, 0x2), MEMORY_UOPS, END
};
static const struct ppe_intel_constraint ivb_precise[] = {
	EXACTLY(CYCLES_BY_PRECISE_INSTRUCTIONS, 0x2), SNB_PRECISE, END
};

#define IVY_BRIDGE \
	.name = "Ivy Bridge", SNB_COMMON, .cache_map = &ivb_cache_map, .constraints = ivb_constraints, \
	.precise = ivb_precise, .precise_cycles = { CYCLES_BY_UOPS, CYCLES_BY_PRECISE_INSTRUCTIONS }

const struct ppe_intel_core ppe_ivy_bridge = { IVY_BRIDGE, .registers = client_registers };
const struct ppe_intel_core ppe_ivy_bridge_ep = { IVY_BRIDGE, .registers = server_registers };

/* Haswell and Broadwell. */

static const ppe_x86_cache_codes codes = {
	[PPE_L1D] = { 0x81d0, 0x0151, 0x82d0 },
	[PPE_L1I] = { 0, 0x0280, PPE_NEVER_STORES },
	[PPE_LL] = { 0x01b7, 0x01b7, 0x01b7, 0x01b7 },
	[PPE_DTLB] = { 0x81d0, 0x0108, 0x82d0, 0x0149 },
	[PPE_ITLB] = { 0x6085, 0x0185, PPE_ONLY_LOADS },
	[PPE_BPU] = { 0x00c4, 0x00c5, PPE_ONLY_LOADS },
	[PPE_NODE] = { 0x01b7, 0x01b7, 0x01b7, 0x01b7 },
};

static const struct ppe_intel_register registers[] = {
	OFFCORE(0x01b7, 0, 0x3fffff8fff), OFFCORE(0x01bb, 1, 0x3fffff8fff), LATENCY(0x01cd), END
};

#define HSW_PRECISE \
	EXACTLY(0x01c0, 0x2), EXACTLY(CYCLES_BY_PRECISE_INSTRUCTIONS, 0x2), EXACTLY(CYCLES_BY_UOPS, 0xf), \
	ANY_PLAIN(0xf)

#define HSW_COMMON \
	.general_count = 4, .fixed_mask = 0x7, \
	.registers = registers, .precise_cycles = { CYCLES_BY_UOPS, CYCLES_BY_PRECISE_INSTRUCTIONS }

#define HSW_TRAITS (PPE_DOUBLES_WITHOUT_SMT | PPE_LBR_CALL_STACK)
#define LEAKING 0xf, .corrupts_sibling = true

/* intel_pmu_init(): INTEL_HASWELL */
const struct ppe_intel_core ppe_haswell = {
	.name = "Haswell", HSW_COMMON, .traits = HSW_TRAITS,
	.cache_map = CACHE_MAP(&codes, .last_level = { 0x10001, 0x3fb8400001, 0x10002, 0x3fb8400002 },
			       .node = { 0x1f80400001, 0x1fb8000001, 0x1f80400002, 0x1fb8000002 }),
	.constraints = CONSTRAINTS(THREE_FIXED, UMASKED(0x0148, 0x4), UMASKED(0x04a3, 0xf), UMASKED(0x08a3, 0x4),
				   UMASKED(0x0ca3, 0x4), UMASKED(0x01c0, 0x2), EVENT(0xcd, 0x8),
				   EVENTS(0xd0, 0xd3, LEAKING)),
	.precise = CONSTRAINTS(EXACTLY(0x11d0, LEAKING), EXACTLY(0x12d0, LEAKING), EXACTLY(0x21d0, LEAKING),
			       EXACTLY(0x41d0, LEAKING), EXACTLY(0x42d0, LEAKING), EXACTLY(0x81d0, LEAKING),
			       EXACTLY(0x82d0, LEAKING), PLAIN_EVENTS(0xd1, 0xd3, LEAKING), HSW_PRECISE),
	.shortest_period = { .any = 32, .instructions = 128, .since = PPE_LINUX_6_1 },
};

/* intel_pmu_init(): INTEL_BROADWELL */
const struct ppe_intel_core ppe_broadwell = {
	.name = "Broadwell", HSW_COMMON, .traits = HSW_TRAITS | PPE_UPPER_COUNTERS_NEED_KERNEL,
	.cache_map = CACHE_MAP(&codes, .last_level = { 0x10001, 0x1fbc000001, 0x10002, 0x1fbc000002 },
			       .node = { 0x1f84000001, 0x1fb8000001, 0x1f84000002, 0x1fb8000002 }),
	.constraints = CONSTRAINTS(THREE_FIXED, UMASKED(0x0148, 0x4),
				   ROW(0x08ff, 0x08a3, 0x08a3, 0x4), /* any umask with this bit */
				   EVENT(0xcd, 0xf), EVENTS(0xd0, 0xd2, 0xf)),
	.precise = CONSTRAINTS(HSW_PRECISE),
	.shortest_period.instructions = 128,
};

/* Skylake to Comet Lake, and Ice Lake to Rocket Lake. */

#define SKL_CODES \
	[PPE_L1D] = { 0x81d0, 0x0151, 0x82d0 }, \
	[PPE_L1I] = { 0, 0x0283, PPE_NEVER_STORES }, \
	[PPE_LL] = { 0x01b7, 0x01b7, 0x01b7, 0x01b7 }, \
	[PPE_DTLB] = { 0x81d0, 0x0e08, 0x82d0, 0x0e49 }, \
	[PPE_BPU] = { 0x00c4, 0x00c5, PPE_ONLY_LOADS }, \
	[PPE_NODE] = { 0x01b7, 0x01b7, 0x01b7, 0x01b7 }

#define SKL_RESPONSES \
	.last_level = { 0x3fc0010001, 0x3ffc020001, 0x3fc0010002, 0x3ffc020002 }, \
	.node = { 0x1fc4000001, 0x1ff8000001, 0x1fc4000002, 0x1ff8000002 }

/* intel_pmu_init(): INTEL_SKYLAKE */
static const ppe_x86_cache_codes skl_codes = { SKL_CODES, [PPE_ITLB] = { 0x2085, 0x0e85, PPE_ONLY_LOADS } };

const struct ppe_intel_core ppe_skylake = {
	.name = "Skylake", .general_count = 4, .fixed_mask = 0x7,
	.traits = PPE_DOUBLES_WITHOUT_SMT | PPE_LBR_CALL_STACK | PPE_LBR_INFO_IN_FILTER,
	.cache_map = CACHE_MAP(&skl_codes, SKL_RESPONSES),
	.constraints = CONSTRAINTS(THREE_FIXED, UMASKED(0x01c0, 0x2), EVENT(0xc6, 0xf), EVENT(0xcd, 0xf),
				   EVENTS(0xd0, 0xd2, 0xf)),
	.precise = CONSTRAINTS(EXACTLY(0x01c0, 0x2), EXACTLY(CYCLES_BY_PRECISE_INSTRUCTIONS, 0x2),
			       EXACTLY(CYCLES_BY_INSTRUCTIONS, 0xf), ANY_PLAIN(0xf)),
	.registers = REGISTERS(OFFCORE(0x01b7, 0, 0x3fffff8fff), OFFCORE(0x01bb, 1, 0x3fffff8fff), LATENCY(0x01cd),
			       FRONTEND(0x01c6, 0x7fff17)),
	.precise_cycles = { CYCLES_BY_INSTRUCTIONS, CYCLES_BY_PRECISE_INSTRUCTIONS },
};

/* intel_pmu_init(): INTEL_ICELAKE */
static const ppe_x86_cache_codes icl_codes = { SKL_CODES, [PPE_ITLB] = { PPE_NEVER, 0x0e85, PPE_ONLY_LOADS } };
static const struct ppe_intel_constraint icl_constraints[] = {
	THREE_FIXED, FIXED_SLOTS, FIXED(0x01c0, 0), FIXED_SINCE(7_3, 0x0200, 1),
	EVENTS(0x03, 0x0a, 0xf), EVENTS(0x1f, 0x28, 0xf), EVENT(0x32, 0xf), EVENTS(0x48, 0x56, 0xf),
	EVENTS(0x60, 0x8b, 0xf), UMASKED(0x04a3, 0xff), UMASKED(0x10a3, 0xff), UMASKED(0x14a3, 0xff),
	EVENT(0xa3, 0xf), EVENTS(0xa8, 0xb0, 0xf), EVENTS(0xb7, 0xbd, 0xf), EVENTS(0xd0, 0xe6, 0xf),
	EVENTS(0xef, 0xf4, 0xf), END
};
static const struct ppe_intel_constraint icl_precise[] = {
	PRECISE_FIXED, EXACTLY(0x01c0, PPE_FIXED(0), BEFORE(7_3)), END
};
static const struct ppe_intel_register icl_registers[] = {
	OFFCORE(0x01b7, 0, 0x3fffffbfff), OFFCORE(0x01bb, 1, 0x3fffffbfff), LATENCY(0x01cd),
	FRONTEND(0x01c6, 0x7fff17), END
};

#define ICE_LAKE \
	.name = "Ice Lake", .general_count = 8, .fixed_mask = 0xf, \
	.traits = PPE_SAMPLES_ANY_EVENT | PPE_LBR_CALL_STACK | PPE_LBR_BESIDE_PT | PPE_LBR_INFO_IN_FILTER, \
	.constraints = icl_constraints, .precise = icl_precise, .registers = icl_registers, .distribution = PPE_AS_ICL

const struct ppe_intel_core ppe_ice_lake = { ICE_LAKE, .cache_map = CACHE_MAP(&icl_codes, SKL_RESPONSES) };

const struct ppe_intel_core ppe_ice_lake_x = {
	ICE_LAKE,
	.cache_map = CACHE_MAP(&icl_codes, SKL_RESPONSES,
		.in_7_3 = CACHE_MAP(&icl_codes, .last_level = { 0x10001, 0x3fbfc00001, 0x3f3ffc0002, 0x3f3fc00002 },
				    .node = { 0x104000001, 0x730000001, 0x104000002, 0x730000002 })),
};

/* The big cores from Golden Cove on. */

#define COVE_CODES \
	[PPE_L1D] = { 0x81d0, 0xe124, 0x82d0 }, \
	[PPE_L1I] = { 0, 0xe424, PPE_NEVER_STORES }, \
	[PPE_LL] = { 0x012a, 0x012a, 0x012a, 0x012a }, \
	[PPE_DTLB] = { 0x81d0, 0x0e12, 0x82d0, 0x0e13 }, \
	[PPE_ITLB] = { PPE_NEVER, 0x0e11, PPE_ONLY_LOADS }, \
	[PPE_BPU] = { 0x04c4, 0x04c5, PPE_ONLY_LOADS }

static const ppe_x86_cache_codes server_codes = { COVE_CODES, [PPE_NODE] = { 0x012a, 0x012a } };
static const ppe_x86_cache_codes client_codes = { COVE_CODES };

#define SERVER_LAST_LEVEL .last_level = { 0x10001, 0x3fbfc00001, 0x3f3ffc0002, 0x3f3fc00002 }

/* Linux 6.12 has one map for all of them. */
#define LATER(...) CACHE_MAP(&server_codes, SERVER_LAST_LEVEL, .node = { 0x10c000001, 0x3fb3000001 }, \
			     .in_7_3 = CACHE_MAP(__VA_ARGS__))
#define SERVER_MAP LATER(&server_codes, SERVER_LAST_LEVEL, .node = { 0x104000001, 0x730000001 })
#define CLIENT_MAP(misses) LATER(&client_codes, .last_level = { 0x10001, (misses) | 1, 0x10002, (misses) | 2 })

#define COVE_TRAITS (PPE_SAMPLES_ANY_EVENT | PPE_LBR_CALL_STACK | PPE_LBR_BESIDE_PT)
#define COVE .fixed_mask = 0xf, .distribution = PPE_AS_GLC, .shortest_period.level_3 = 128
#define ALL_FIXED THREE_FIXED, FIXED_SLOTS, NEWER_FIXED
#define NEWER_FRONTEND FRONTEND(0x02c6, 0x9), FRONTEND(0x03c6, 0x7fff1f), FRONTEND(0x04c2, 0x8)

/* intel_pmu_init_glc() */
static const struct ppe_intel_constraint glc_constraints[] = {
	ALL_FIXED, EVENT(0x2e, 0xff), EVENT(0x3c, 0xff), EVENTS(0x01, 0x8f, 0xf),
	UMASKED(0x01a3, 0xf), UMASKED(0x02a3, 0xf), UMASKED(0x08a3, 0xf), UMASKED(0x05a3, 0xf, SINCE(7_3)),
	UMASKED(0x06a3, 0xf, SINCE(7_3)), UMASKED(0x0ca3, 0xf, SINCE(7_3)),
	UMASKED(0x04a4, 0x1), UMASKED(0x08a4, 0x1), UMASKED(0x01cd, 0xfe, SINCE(7_3)),
	UMASKED(0x02cd, 0x1), EVENT(0xce, 0x1), EVENTS(0xd0, 0xdf, 0xf),
	EVENTS(0x90, 0xfe, 0xff, BEFORE(6_12)), END
};
static const struct ppe_intel_constraint glc_precise[] = {
	PRECISE_FIXED, PLAIN_EVENT(0xc0, 0xfe), EXACTLY(0x01cd, 0xfe), END
};
static const struct ppe_intel_register glc_registers[] = {
	OFFCORE(0x012a, 0, 0x3fffffffff), OFFCORE(0x012b, 1, 0x3fffffffff), LATENCY(0x01cd),
	FRONTEND(0x01c6, 0x7fff1f), FRONTEND(0x40ad, 0x7), FRONTEND(0x04c2, 0x8), END
};

#define GLC_COUNTERS COVE, .general_count = 8, .constraints = glc_constraints, .precise = glc_precise
#define GOLDEN_COVE \
	.name = "Golden Cove", GLC_COUNTERS, .traits = COVE_TRAITS | PPE_NEEDS_MEM_LOADS_AUX, .registers = glc_registers

const struct ppe_intel_core ppe_golden_cove = { GOLDEN_COVE, .cache_map = CLIENT_MAP(0x3fbfc00000) };
const struct ppe_intel_core ppe_golden_cove_x = { GOLDEN_COVE, .cache_map = SERVER_MAP };

/* intel_pmu_init(): INTEL_METEORLAKE, INTEL_GRANITERAPIDS_X */
static const struct ppe_intel_register rwc_registers[] = {
	OFFCORE(0x012a, 0, 0x3fffffffff), OFFCORE(0x012b, 1, 0x3fffffffff), LATENCY(0x01cd),
	NEWER_FRONTEND, FRONTEND(0x40ad, 0x7), END
};

#define REDWOOD_COVE .name = "Redwood Cove", GLC_COUNTERS, .traits = COVE_TRAITS, .registers = rwc_registers

const struct ppe_intel_core ppe_redwood_cove = { REDWOOD_COVE, .cache_map = CLIENT_MAP(0x3fbfc00000) };
const struct ppe_intel_core ppe_redwood_cove_x = { REDWOOD_COVE, .cache_map = SERVER_MAP };

/* intel_pmu_init_lnc() */
static const struct ppe_intel_constraint lnc_constraints[] = {
	ALL_FIXED, EVENT(0x20, 0xf), UMASKED(0x012a, 0xf, BEFORE(7_3)), UMASKED(0x012b, 0xf, BEFORE(7_3)),
	UMASKED(0x0148, 0x4), UMASKED(0x0175, 0x4), UMASKED(0x08a3, 0x4), UMASKED(0x0ca3, 0x4),
	UMASKED(0x04a4, 0x1), UMASKED(0x08a4, 0x1), UMASKED(0x10a4, 0x8), UMASKED(0x01b1, 0x8),
	UMASKED(0x01cd, 0x3fc), UMASKED(0x02cd, 0x3), UMASKED(0x87d0, 0x3ff), EVENTS(0xd0, 0xdf, 0xf),
	UMASKED(0x00e0, 0xf, BEFORE(7_3)), END
};
static const struct ppe_intel_constraint lnc_precise[] = { EXACTLY(0x012a, 0x1), EXACTLY(0x012b, 0x1), END };
static const struct ppe_intel_register lnc_registers[] = {
	OFFCORE(0x012a, 0, 0xfffffffffff), OFFCORE(0x012b, 1, 0xfffffffffff), LATENCY(0x01cd),
	NEWER_FRONTEND, FRONTEND(0x40ad, 0xf), END
};

#define LION_COVE \
	.name = "Lion Cove", COVE, .general_count = 10, .traits = COVE_TRAITS, .constraints = lnc_constraints, \
	.precise = lnc_precise, .registers = lnc_registers

const struct ppe_intel_core ppe_lion_cove = { LION_COVE, .cache_map = CLIENT_MAP(0x9e7fa000000) };
const struct ppe_intel_core ppe_lion_cove_arrow_lake = { LION_COVE, .cache_map = CLIENT_MAP(0xfe7f8000000) };

/* intel_pmu_init_pnc(), intel_pmu_init_cyc() */
static const ppe_x86_cache_codes pnc_codes = { COVE_CODES, [PPE_NODE] = { PPE_NEVER, PPE_NEVER } };
static const struct ppe_intel_constraint pnc_constraints[] = {
	ALL_FIXED, EVENT(0x20, 0xf), UMASKED(0x0446, 0xf), UMASKED(0x0846, 0xf), UMASKED(0x0847, 0xf),
	UMASKED(0x0148, 0xf), UMASKED(0x0275, 0xf), UMASKED(0x0176, 0xf), EVENT(0x79, 0xf),
	UMASKED(0x04a4, 0x1), UMASKED(0x08a4, 0x1), UMASKED(0x01b1, 0x8), UMASKED(0x01b2, 0xf), UMASKED(0x02b2, 0xf),
	UMASKED(0x01cd, 0xfc), UMASKED(0x02cd, 0x3), EVENT(0xce, 0x1), EVENTS(0xd0, 0xd1, 0xf), EVENT(0xd4, 0xf),
	EVENT(0xd6, 0xf), EVENT(0xdf, 0xf), END
};
static const struct ppe_intel_register pnc_registers[] = {
	FOUR_OFFCORE(0x2a, 0x40ffffff0000ffff), FOUR_OFFCORE(0x4f, 0x40ffffff0000ffff),
	FOUR_OFFCORE(0xd6, 0x40ffffff0000ffff), LATENCY(0x01cd), NEWER_FRONTEND, FRONTEND(0x40ad, 0xf), END
};

#define PNC_TABLES(misses) \
	COVE, .general_count = 8, .traits = COVE_TRAITS, .constraints = pnc_constraints, .registers = pnc_registers, \
	.cache_map = CACHE_MAP(&pnc_codes, .last_level = { 0x4000000000000001, (misses) | 1, \
							   0x4000000000000002, (misses) | 2 })

const struct ppe_intel_core ppe_panther_cove = { .name = "Panther Cove", PNC_TABLES(0xfffff000000000) };
const struct ppe_intel_core ppe_coyote_cove = { .name = "Coyote Cove", PNC_TABLES(0xff03f000000000) };
/* clang-format on */
