/* Haswell and Broadwell. */
#include "driver/intel/models/cores.h"
#include "driver/intel/models/rows.h"

/* clang-format off */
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

#define SHARED_PRECISE \
	EXACTLY(0x01c0, 0x2), EXACTLY(CYCLES_BY_PRECISE_INSTRUCTIONS, 0x2), EXACTLY(CYCLES_BY_UOPS, 0xf), \
	ANY_PLAIN(0xf)

#define BOTH \
	.general_count = 4, .fixed_mask = 0x7, \
	.registers = registers, .precise_cycles = { CYCLES_BY_UOPS, CYCLES_BY_PRECISE_INSTRUCTIONS }

#define TRAITS (PPE_DOUBLES_WITHOUT_SMT | PPE_LBR_CALL_STACK)
#define LEAKING 0xf, .corrupts_sibling = true

/* intel_pmu_init(): INTEL_HASWELL */
const struct ppe_intel_core ppe_haswell = {
	.name = "Haswell", BOTH, .traits = TRAITS,
	.cache_map = CACHE_MAP(&codes, .last_level = { 0x10001, 0x3fb8400001, 0x10002, 0x3fb8400002 },
			       .node = { 0x1f80400001, 0x1fb8000001, 0x1f80400002, 0x1fb8000002 }),
	.constraints = CONSTRAINTS(THREE_FIXED, UMASKED(0x0148, 0x4), UMASKED(0x04a3, 0xf), UMASKED(0x08a3, 0x4),
				   UMASKED(0x0ca3, 0x4), UMASKED(0x01c0, 0x2), EVENT(0xcd, 0x8),
				   EVENTS(0xd0, 0xd3, LEAKING)),
	.precise = CONSTRAINTS(EXACTLY(0x11d0, LEAKING), EXACTLY(0x12d0, LEAKING), EXACTLY(0x21d0, LEAKING),
			       EXACTLY(0x41d0, LEAKING), EXACTLY(0x42d0, LEAKING), EXACTLY(0x81d0, LEAKING),
			       EXACTLY(0x82d0, LEAKING), PLAIN_EVENTS(0xd1, 0xd3, LEAKING), SHARED_PRECISE),
	.shortest_period = { .any = 32, .instructions = 128 },
};

/* intel_pmu_init(): INTEL_BROADWELL */
const struct ppe_intel_core ppe_broadwell = {
	.name = "Broadwell", BOTH, .traits = TRAITS | PPE_UPPER_COUNTERS_NEED_KERNEL,
	.cache_map = CACHE_MAP(&codes, .last_level = { 0x10001, 0x1fbc000001, 0x10002, 0x1fbc000002 },
			       .node = { 0x1f84000001, 0x1fb8000001, 0x1f84000002, 0x1fb8000002 }),
	.constraints = CONSTRAINTS(THREE_FIXED, UMASKED(0x0148, 0x4),
				   ROW(0x08ff, 0x08a3, 0x08a3, 0x4), /* any umask with this bit */
				   EVENT(0xcd, 0xf), EVENTS(0xd0, 0xd2, 0xf)),
	.precise = CONSTRAINTS(SHARED_PRECISE),
	.shortest_period.instructions = 128,
};
/* clang-format on */
