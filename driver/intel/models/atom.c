/* Intel's Atom line, from Silvermont on: the tables of arch/x86/events/intel/core.c and ds.c. */
#include "driver/intel/models/rows.h"

/* Silvermont and Airmont, and the Xeon Phi that is made of them. */

/* clang-format off */
static const ppe_x86_cache_codes codes = {
	[PPE_L1D] = { 0, 0x0104 },
	[PPE_L1I] = { 0x0380, 0x0280, PPE_NEVER_STORES },
	[PPE_LL] = { 0x01b7, 0, 0x01b7, 0x01b7, 0x01b7, 0x01b7 },
	[PPE_DTLB] = { 0, 0x0804 },
	[PPE_ITLB] = { 0x00c0, 0x40205, PPE_ONLY_LOADS },
	[PPE_BPU] = { 0x00c4, 0x00c5, PPE_ONLY_LOADS },
};
static const struct ppe_intel_constraint constraints[] = { THREE_FIXED, END };
static const struct ppe_intel_constraint precise[] = { EXACTLY(CYCLES_BY_INSTRUCTIONS, 0x1), ANY_PLAIN(0x1), END };

#define BOTH \
	.general_count = 2, .fixed_mask = 0x7, .constraints = constraints, .precise = precise, \
	.precise_cycles = { CYCLES_BY_INSTRUCTIONS, CYCLES_BY_INSTRUCTIONS }

/* intel_pmu_init(): INTEL_ATOM_SILVERMONT */
const struct ppe_intel_core ppe_silvermont = {
	.name = "Silvermont", BOTH, .traits = PPE_COARSE_LBR_FILTER | PPE_NO_L3,
	.cache_map = CACHE_MAP(&codes, .last_level = { 0x10001, 0, 0x10002, 0x3680000002, 0x10030, 0x3680000030 }),
	.registers = REGISTERS(OFFCORE(0x01b7, 0, 0x768005ffff), OFFCORE(0x02b7, 1, 0x368005ffff)),
};

/* intel_pmu_init(): INTEL_XEON_PHI_KNL */
const struct ppe_intel_core ppe_knights_landing = {
	.name = "Knights Landing", BOTH, .traits = PPE_NO_L3,
	.cache_map = CACHE_MAP(&codes, .last_level = { 0x10001, 0, 0x10002, 0x3f81f80002, 0x10030, 0x3f81f80030 }),
	.registers = REGISTERS(OFFCORE(0x01b7, 0, 0x799ffbb6e7), OFFCORE(0x02b7, 1, 0x399ffbffe7)),
};

/* The Atom cores from Goldmont on. */

#define SHARED_CODES \
	[PPE_L1D] = { 0x81d0, 0, 0x82d0 }, \
	[PPE_L1I] = { 0x0380, 0x0280, PPE_NEVER_STORES }, \
	[PPE_BPU] = { 0x00c4, 0x00c5, PPE_ONLY_LOADS }
#define NEWER_CODES \
	SHARED_CODES, \
	[PPE_LL] = { 0x01b7, 0x01b7, 0x01b7, 0x01b7 }, \
	[PPE_DTLB] = { 0x81d0, 0x0e08, 0x82d0, 0x0e49 }

#define LAST_LEVEL(misses) .last_level = { 0x10001, (misses) | 1, 0x10002, (misses) | 2 }
#define LBR (PPE_LBR_CALL_STACK | PPE_LBR_BESIDE_PT)
#define NEWER_TRAITS (LBR | PPE_SAMPLES_ANY_EVENT | PPE_SAMPLES_INTO_PT)

static const struct ppe_intel_constraint only_fixed[] = { THREE_FIXED, END };

#define FOUR_COUNTERS .general_count = 4, .fixed_mask = 0x7, .constraints = only_fixed

/* intel_pmu_init(): INTEL_ATOM_GOLDMONT */
static const ppe_x86_cache_codes glm_codes = {
	SHARED_CODES,
	[PPE_LL] = { 0x01b7, 0x01b7, 0x01b7, 0x01b7, 0x01b7, 0x01b7 },
	[PPE_DTLB] = { 0x81d0, 0, 0x82d0 },
	[PPE_ITLB] = { 0x00c0, 0x0481, PPE_ONLY_LOADS },
};
static const struct ppe_intel_register glm_registers[] = {
	OFFCORE(0x01b7, 0, 0x760005ffbf), OFFCORE(0x02b7, 1, 0x360005ffbf), END
};

const struct ppe_intel_core ppe_goldmont = {
	.name = "Goldmont", FOUR_COUNTERS, .traits = LBR | PPE_NO_L3,
	.cache_map = CACHE_MAP(&glm_codes,
			       .last_level = { 0x10001, 0x3600000001, 0x10002, 0x3600000002, 0x10030, 0x3600000030 }),
	.precise = CONSTRAINTS(ANY_PLAIN(0x1)), .registers = glm_registers,
};

/* intel_pmu_init(): INTEL_ATOM_GOLDMONT_PLUS */
static const ppe_x86_cache_codes glp_codes = { NEWER_CODES, [PPE_ITLB] = { 0x00c0, 0x0481, PPE_ONLY_LOADS } };

const struct ppe_intel_core ppe_goldmont_plus = {
	.name = "Goldmont Plus", FOUR_COUNTERS, .traits = LBR | PPE_SAMPLES_ANY_EVENT | PPE_LBR_INFO2_IN_FILTER | PPE_NO_L3,
	.cache_map = CACHE_MAP(&glp_codes, LAST_LEVEL(0x3600000000)),
	.registers = glm_registers, .distribution = PPE_AS_GLP,
};

/* intel_pmu_init(): INTEL_ATOM_TREMONT. Linux 6.12 has its cache map for every later core too. */
static const ppe_x86_cache_codes tnt_codes = { NEWER_CODES, [PPE_ITLB] = { PPE_NEVER, 0x0481, PPE_ONLY_LOADS } };

#define TREMONT_MAP &tnt_codes, LAST_LEVEL(0x3f04000000)
#define LATER(misses) CACHE_MAP(TREMONT_MAP, .in_7_3 = CACHE_MAP(&tnt_codes, LAST_LEVEL(misses)))

const struct ppe_intel_core ppe_tremont = {
	.name = "Tremont", FOUR_COUNTERS, .traits = NEWER_TRAITS | PPE_LBR_INFO2_IN_FILTER,
	.cache_map = CACHE_MAP(TREMONT_MAP),
	.registers = REGISTERS(OFFCORE(0x01b7, 0, 0x800ff0ffffff9fff), OFFCORE(0x02b7, 1, 0xff0ffffff9fff)),
	.distribution = PPE_AS_TNT,
};

/* intel_pmu_init_grt() */
#define GRT_FIXED THREE_FIXED, NEWER_FIXED, FIXED_SINCE(7_3, 0x0100, 0)
#define SINCE_GRACEMONT .traits = NEWER_TRAITS, .shortest_period.level_3 = 128

static const struct ppe_intel_constraint grt_constraints[] = { GRT_FIXED, END };

const struct ppe_intel_core ppe_gracemont = {
	.name = "Gracemont", SINCE_GRACEMONT, .general_count = 6, .fixed_mask = 0x7,
	.cache_map = LATER(0x3f84400000), .constraints = grt_constraints,
	.precise = CONSTRAINTS(EXACTLY(0x05d0, 0x3)),
	.registers = REGISTERS(OFFCORE(0x01b7, 0, 0x3fffffffff, BEFORE(7_3)),
			       OFFCORE(0x02b7, 1, 0x3fffffffff, BEFORE(7_3)),
			       OFFCORE(0x01b7, 0, 0x8003f03fffffffff), OFFCORE(0x02b7, 1, 0x3f03fffffffff),
			       LATENCY(0x05d0)),
	.distribution = PPE_AS_TNT,
};

/* intel_pmu_init_cmt() */
#define SINCE_CRESTMONT SINCE_GRACEMONT, .general_count = 8, .distribution = PPE_AS_CMT
#define LATENCY_AND_SNOOPS \
	LATENCY(0x05d0), REGISTER(0x0127, PPE_SNOOP, 0, UINT64_MAX), REGISTER(0x0227, PPE_SNOOP, 1, UINT64_MAX)

static const struct ppe_intel_constraint cmt_precise[] = {
	EXACTLY(0x05d0, 0x3), EXACTLY(0x06d0, 0x3f, BEFORE(7_3)), END
};
static const struct ppe_intel_register cmt_registers[] = {
	OFFCORE(0x01b7, 0, 0x800ff3ffffffffff), OFFCORE(0x02b7, 1, 0xff3ffffffffff), LATENCY_AND_SNOOPS, END
};

const struct ppe_intel_core ppe_crestmont = {
	.name = "Crestmont", SINCE_CRESTMONT, .fixed_mask = 0x7, .cache_map = LATER(0x3fbfc00000),
	.constraints = grt_constraints, .precise = cmt_precise, .registers = cmt_registers,
};

/* intel_pmu_init_skt(), intel_pmu_init_dkt() */
static const struct ppe_intel_constraint skt_constraints[] = { GRT_FIXED, FIXED_TOPDOWN, END };

#define SKT_TABLES SINCE_CRESTMONT, .fixed_mask = 0x77, .constraints = skt_constraints, .registers = cmt_registers

const struct ppe_intel_core ppe_skymont = {
	.name = "Skymont", SKT_TABLES, .cache_map = LATER(0x13fbfc00000), .precise = cmt_precise,
	.reloading_counters = 0xfc | PPE_FIXED(0) | PPE_FIXED(1),
};
const struct ppe_intel_core ppe_darkmont = {
	.name = "Darkmont", SKT_TABLES, .cache_map = CACHE_MAP(&tnt_codes, LAST_LEVEL(0x13fbfc00000)),
	.reloading_counters = 0xfc | PPE_FIXED(0) | PPE_FIXED(1),
};
const struct ppe_intel_core ppe_darkmont_x = {
	.name = "Darkmont", SKT_TABLES, .cache_map = CACHE_MAP(&tnt_codes, LAST_LEVEL(0x33fbfc00000))
};

/* intel_pmu_init_arw() */
const struct ppe_intel_core ppe_arctic_wolf = {
	.name = "Arctic Wolf", SINCE_CRESTMONT, .fixed_mask = 0x77,
	.cache_map = CACHE_MAP(&tnt_codes, .last_level = { 0x4000000000000009, 0xff03f000000009,
							   0x400000000000000a, 0xff03f00000000a }),
	.constraints = CONSTRAINTS(GRT_FIXED, FIXED_TOPDOWN, UMASKED(0x0175, 0x1), UMASKED(0x0275, 0x2),
				   UMASKED(0x01b7, 0x1), UMASKED(0x02b7, 0x2), UMASKED(0x04b7, 0x4),
				   UMASKED(0x08b7, 0x8), UMASKED(0x21d3, 0x1), UMASKED(0x22d3, 0x1)),
	.registers = REGISTERS(FOUR_OFFCORE(0xb7, 0xc0ffffffffffffff), LATENCY_AND_SNOOPS),
};
/* clang-format on */
