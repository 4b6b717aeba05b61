/* Silvermont and Airmont, and the Xeon Phi that is made of them. */
#include "driver/intel/models/cores.h"
#include "driver/intel/models/rows.h"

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
/* clang-format on */
