/* Skylake to Comet Lake, and Ice Lake to Rocket Lake. */
#include "driver/intel/models/cores.h"
#include "driver/intel/models/rows.h"

/* clang-format off */
#define SHARED_CODES \
	[PPE_L1D] = { 0x81d0, 0x0151, 0x82d0 }, \
	[PPE_L1I] = { 0, 0x0283, PPE_NEVER_STORES }, \
	[PPE_LL] = { 0x01b7, 0x01b7, 0x01b7, 0x01b7 }, \
	[PPE_DTLB] = { 0x81d0, 0x0e08, 0x82d0, 0x0e49 }, \
	[PPE_BPU] = { 0x00c4, 0x00c5, PPE_ONLY_LOADS }, \
	[PPE_NODE] = { 0x01b7, 0x01b7, 0x01b7, 0x01b7 }

#define RESPONSES \
	.last_level = { 0x3fc0010001, 0x3ffc020001, 0x3fc0010002, 0x3ffc020002 }, \
	.node = { 0x1fc4000001, 0x1ff8000001, 0x1fc4000002, 0x1ff8000002 }

/* intel_pmu_init(): INTEL_SKYLAKE */
static const ppe_x86_cache_codes skl_codes = { SHARED_CODES, [PPE_ITLB] = { 0x2085, 0x0e85, PPE_ONLY_LOADS } };

const struct ppe_intel_core ppe_skylake = {
	.name = "Skylake", .general_count = 4, .fixed_mask = 0x7,
	.traits = PPE_DOUBLES_WITHOUT_SMT | PPE_LBR_CALL_STACK | PPE_LBR_INFO_IN_FILTER,
	.cache_map = CACHE_MAP(&skl_codes, RESPONSES),
	.constraints = CONSTRAINTS(THREE_FIXED, UMASKED(0x01c0, 0x2), EVENT(0xc6, 0xf), EVENT(0xcd, 0xf),
				   EVENTS(0xd0, 0xd2, 0xf)),
	.precise = CONSTRAINTS(EXACTLY(0x01c0, 0x2), EXACTLY(CYCLES_BY_PRECISE_INSTRUCTIONS, 0x2),
			       EXACTLY(CYCLES_BY_INSTRUCTIONS, 0xf), ANY_PLAIN(0xf)),
	.registers = REGISTERS(OFFCORE(0x01b7, 0, 0x3fffff8fff), OFFCORE(0x01bb, 1, 0x3fffff8fff), LATENCY(0x01cd),
			       FRONTEND(0x01c6, 0x7fff17)),
	.precise_cycles = { CYCLES_BY_INSTRUCTIONS, CYCLES_BY_PRECISE_INSTRUCTIONS },
};

/* intel_pmu_init(): INTEL_ICELAKE */
static const ppe_x86_cache_codes icl_codes = { SHARED_CODES, [PPE_ITLB] = { PPE_NEVER, 0x0e85, PPE_ONLY_LOADS } };
static const struct ppe_intel_constraint icl_constraints[] = {
	THREE_FIXED, FIXED_SLOTS, FIXED(0x01c0, 0), FIXED_IN(PPE_IN_7_3, 0x0200, 1),
	EVENTS(0x03, 0x0a, 0xf), EVENTS(0x1f, 0x28, 0xf), EVENT(0x32, 0xf), EVENTS(0x48, 0x56, 0xf),
	EVENTS(0x60, 0x8b, 0xf), UMASKED(0x04a3, 0xff), UMASKED(0x10a3, 0xff), UMASKED(0x14a3, 0xff),
	EVENT(0xa3, 0xf), EVENTS(0xa8, 0xb0, 0xf), EVENTS(0xb7, 0xbd, 0xf), EVENTS(0xd0, 0xe6, 0xf),
	EVENTS(0xef, 0xf4, 0xf), END
};
static const struct ppe_intel_constraint icl_precise[] = { EXACTLY(0x01c0, PPE_FIXED(0), .only = PPE_IN_6_12), END };
static const struct ppe_intel_register icl_registers[] = {
	OFFCORE(0x01b7, 0, 0x3fffffbfff), OFFCORE(0x01bb, 1, 0x3fffffbfff), LATENCY(0x01cd),
	FRONTEND(0x01c6, 0x7fff17), END
};

#define ICE_LAKE \
	.name = "Ice Lake", .general_count = 8, .fixed_mask = 0xf, \
	.traits = PPE_SAMPLES_ANY_EVENT | PPE_LBR_CALL_STACK | PPE_LBR_BESIDE_PT | PPE_LBR_INFO_IN_FILTER, \
	.constraints = icl_constraints, .precise = icl_precise, .registers = icl_registers, .distribution = PPE_AS_ICL

const struct ppe_intel_core ppe_ice_lake = { ICE_LAKE, .cache_map = CACHE_MAP(&icl_codes, RESPONSES) };

const struct ppe_intel_core ppe_ice_lake_x = {
	ICE_LAKE,
	.cache_map = CACHE_MAP(&icl_codes, RESPONSES,
		.in_7_3 = CACHE_MAP(&icl_codes, .last_level = { 0x10001, 0x3fbfc00001, 0x3f3ffc0002, 0x3f3fc00002 },
				    .node = { 0x104000001, 0x730000001, 0x104000002, 0x730000002 })),
};
/* clang-format on */
