/* Nehalem and Westmere. */
#include "driver/intel/models/cores.h"
#include "driver/intel/models/rows.h"

/* clang-format off */
#define SHARED_CODES \
	[PPE_L1D] = { 0x010b, 0x0151, 0x020b, 0x0251, 0x014e, 0x024e }, \
	[PPE_L1I] = { 0x0380, 0x0280, PPE_NEVER_STORES }, \
	[PPE_LL] = { 0x01b7, 0x01b7, 0x01b7, 0x01b7, 0x01b7, 0x01b7 }, \
	[PPE_BPU] = { 0x00c4, 0x03e8, PPE_ONLY_LOADS }, \
	[PPE_NODE] = { 0x01b7, 0x01b7, 0x01b7, 0x01b7, 0x01b7, 0x01b7 }

#define RESPONSES \
	.last_level = { 0xf701, 0xf001, 0xf70a, 0xf00a, 0xf730, 0xf030 }, \
	.node = { 0x7001, 0x2001, 0x700a, 0x200a, 0x7030, 0x2030 }

#define SHARED_PRECISE \
	EXACTLY(0x100b, 0xf), EXACTLY(0x010c, 0xf), PLAIN_EVENT(0x0f, 0xf), PLAIN_EVENT(0xc0, 0xf), \
	EVENT(0xc2, 0xf), PLAIN_EVENT(0xc4, 0xf), PLAIN_EVENT(0xc7, 0xf), EXACTLY(0x20c8, 0xf), \
	PLAIN_EVENT(0xcb, 0xf), PLAIN_EVENT(0xf7, 0xf), EXACTLY(CYCLES_BY_INSTRUCTIONS, 0xf)

#define BOTH \
	.general_count = 4, .fixed_mask = 0x7, .traits = PPE_SKID_NEEDS_LBR | PPE_COARSE_LBR_FILTER, \
	.precise_cycles = { CYCLES_BY_INSTRUCTIONS, CYCLES_BY_INSTRUCTIONS }

/* intel_pmu_init(): INTEL_NEHALEM */
static const ppe_x86_cache_codes nehalem_codes = {
	SHARED_CODES,
	[PPE_DTLB] = { 0x0f40, 0x0108, 0x0f41, 0x010c },
	[PPE_ITLB] = { 0x01c0, 0x20c8, PPE_ONLY_LOADS },
};

const struct ppe_intel_core ppe_nehalem = {
	.name = "Nehalem", BOTH,
	.cache_map = CACHE_MAP(&nehalem_codes, RESPONSES),
	.constraints = CONSTRAINTS(THREE_FIXED, EVENTS(0x40, 0x43, 0x3), EVENT(0x48, 0x3), EVENT(0x4e, 0x3),
				   EVENT(0x51, 0x3), EVENT(0x63, 0x3)),
	.precise = CONSTRAINTS(SHARED_PRECISE, EXACTLY(0x02c5, 0xf)),
	.registers = REGISTERS(OFFCORE(0x01b7, 0, 0xffff), LATENCY(0x100b)),
	.shortest_period.any = 32,
};

/* intel_pmu_init(): INTEL_WESTMERE */
static const ppe_x86_cache_codes westmere_codes = {
	SHARED_CODES,
	[PPE_DTLB] = { 0x010b, 0x0108, 0x020b, 0x010c },
	[PPE_ITLB] = { 0x01c0, 0x0185, PPE_ONLY_LOADS },
};

const struct ppe_intel_core ppe_westmere = {
	.name = "Westmere", BOTH,
	.cache_map = CACHE_MAP(&westmere_codes, RESPONSES),
	.constraints = CONSTRAINTS(THREE_FIXED, EVENT(0x51, 0x3), EVENT(0x60, 0x1), EVENT(0x63, 0x3), EVENT(0xb3, 0x1)),
	.precise = CONSTRAINTS(SHARED_PRECISE, PLAIN_EVENT(0xc5, 0xf)),
	.registers = REGISTERS(OFFCORE(0x01b7, 0, 0xffff), OFFCORE(0x01bb, 1, 0xffff), LATENCY(0x100b)),
};
/* clang-format on */
