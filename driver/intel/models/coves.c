/* The big cores from Golden Cove on. */
#include "driver/intel/models/cores.h"
#include "driver/intel/models/rows.h"

/* clang-format off */
#define SHARED_CODES \
	[PPE_L1D] = { 0x81d0, 0xe124, 0x82d0 }, \
	[PPE_L1I] = { 0, 0xe424, PPE_NEVER_STORES }, \
	[PPE_LL] = { 0x012a, 0x012a, 0x012a, 0x012a }, \
	[PPE_DTLB] = { 0x81d0, 0x0e12, 0x82d0, 0x0e13 }, \
	[PPE_ITLB] = { PPE_NEVER, 0x0e11, PPE_ONLY_LOADS }, \
	[PPE_BPU] = { 0x04c4, 0x04c5, PPE_ONLY_LOADS }

static const ppe_x86_cache_codes server_codes = { SHARED_CODES, [PPE_NODE] = { 0x012a, 0x012a } };
static const ppe_x86_cache_codes client_codes = { SHARED_CODES };

#define SERVER_LAST_LEVEL .last_level = { 0x10001, 0x3fbfc00001, 0x3f3ffc0002, 0x3f3fc00002 }

/* Linux 6.12 has one map for all of them. */
#define LATER(...) CACHE_MAP(&server_codes, SERVER_LAST_LEVEL, .node = { 0x10c000001, 0x3fb3000001 }, \
			     .in_7_3 = CACHE_MAP(__VA_ARGS__))
#define SERVER_MAP LATER(&server_codes, SERVER_LAST_LEVEL, .node = { 0x104000001, 0x730000001 })
#define CLIENT_MAP(misses) LATER(&client_codes, .last_level = { 0x10001, (misses) | 1, 0x10002, (misses) | 2 })

#define TRAITS (PPE_SAMPLES_ANY_EVENT | PPE_LBR_CALL_STACK | PPE_LBR_BESIDE_PT)
#define COVE .fixed_mask = 0xf, .distribution = PPE_AS_GLC, .shortest_period.level_3 = 128
#define ALL_FIXED THREE_FIXED, FIXED_SLOTS, NEWER_FIXED
#define NEWER_FRONTEND FRONTEND(0x02c6, 0x9), FRONTEND(0x03c6, 0x7fff1f), FRONTEND(0x04c2, 0x8)

/* intel_pmu_init_glc() */
static const struct ppe_intel_constraint glc_constraints[] = {
	ALL_FIXED, EVENT(0x2e, 0xff), EVENT(0x3c, 0xff), EVENTS(0x01, 0x8f, 0xf),
	UMASKED(0x01a3, 0xf), UMASKED(0x02a3, 0xf), UMASKED(0x08a3, 0xf), UMASKED(0x05a3, 0xf, .only = PPE_IN_7_3),
	UMASKED(0x06a3, 0xf, .only = PPE_IN_7_3), UMASKED(0x0ca3, 0xf, .only = PPE_IN_7_3),
	UMASKED(0x04a4, 0x1), UMASKED(0x08a4, 0x1), UMASKED(0x01cd, 0xfe, .only = PPE_IN_7_3),
	UMASKED(0x02cd, 0x1), EVENT(0xce, 0x1), EVENTS(0xd0, 0xdf, 0xf), END
};
static const struct ppe_intel_constraint glc_precise[] = { PLAIN_EVENT(0xc0, 0xfe), EXACTLY(0x01cd, 0xfe), END };
static const struct ppe_intel_register glc_registers[] = {
	OFFCORE(0x012a, 0, 0x3fffffffff), OFFCORE(0x012b, 1, 0x3fffffffff), LATENCY(0x01cd),
	FRONTEND(0x01c6, 0x7fff1f), FRONTEND(0x40ad, 0x7), FRONTEND(0x04c2, 0x8), END
};

#define GLC_COUNTERS COVE, .general_count = 8, .constraints = glc_constraints, .precise = glc_precise
#define GOLDEN_COVE \
	.name = "Golden Cove", GLC_COUNTERS, .traits = TRAITS | PPE_NEEDS_MEM_LOADS_AUX, .registers = glc_registers

const struct ppe_intel_core ppe_golden_cove = { GOLDEN_COVE, .cache_map = CLIENT_MAP(0x3fbfc00000) };
const struct ppe_intel_core ppe_golden_cove_x = { GOLDEN_COVE, .cache_map = SERVER_MAP };

/* intel_pmu_init(): INTEL_METEORLAKE, INTEL_GRANITERAPIDS_X */
static const struct ppe_intel_register rwc_registers[] = {
	OFFCORE(0x012a, 0, 0x3fffffffff), OFFCORE(0x012b, 1, 0x3fffffffff), LATENCY(0x01cd),
	NEWER_FRONTEND, FRONTEND(0x40ad, 0x7), END
};

#define REDWOOD_COVE .name = "Redwood Cove", GLC_COUNTERS, .traits = TRAITS, .registers = rwc_registers

const struct ppe_intel_core ppe_redwood_cove = { REDWOOD_COVE, .cache_map = CLIENT_MAP(0x3fbfc00000) };
const struct ppe_intel_core ppe_redwood_cove_x = { REDWOOD_COVE, .cache_map = SERVER_MAP };

/* intel_pmu_init_lnc() */
static const struct ppe_intel_constraint lnc_constraints[] = {
	ALL_FIXED, EVENT(0x20, 0xf), UMASKED(0x012a, 0xf, .only = PPE_IN_6_12), UMASKED(0x012b, 0xf, .only = PPE_IN_6_12),
	UMASKED(0x0148, 0x4), UMASKED(0x0175, 0x4), UMASKED(0x08a3, 0x4), UMASKED(0x0ca3, 0x4),
	UMASKED(0x04a4, 0x1), UMASKED(0x08a4, 0x1), UMASKED(0x10a4, 0x8), UMASKED(0x01b1, 0x8),
	UMASKED(0x01cd, 0x3fc), UMASKED(0x02cd, 0x3), UMASKED(0x87d0, 0x3ff), EVENTS(0xd0, 0xdf, 0xf),
	UMASKED(0x00e0, 0xf, .only = PPE_IN_6_12), END
};
static const struct ppe_intel_constraint lnc_precise[] = { EXACTLY(0x012a, 0x1), EXACTLY(0x012b, 0x1), END };
static const struct ppe_intel_register lnc_registers[] = {
	OFFCORE(0x012a, 0, 0xfffffffffff), OFFCORE(0x012b, 1, 0xfffffffffff), LATENCY(0x01cd),
	NEWER_FRONTEND, FRONTEND(0x40ad, 0xf), END
};

#define LION_COVE \
	.name = "Lion Cove", COVE, .general_count = 10, .traits = TRAITS, .constraints = lnc_constraints, \
	.precise = lnc_precise, .registers = lnc_registers

const struct ppe_intel_core ppe_lion_cove = { LION_COVE, .cache_map = CLIENT_MAP(0x9e7fa000000) };
const struct ppe_intel_core ppe_lion_cove_arrow_lake = { LION_COVE, .cache_map = CLIENT_MAP(0xfe7f8000000) };

/* intel_pmu_init_pnc(), intel_pmu_init_cyc() */
static const ppe_x86_cache_codes pnc_codes = { SHARED_CODES, [PPE_NODE] = { PPE_NEVER, PPE_NEVER } };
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
	COVE, .general_count = 8, .traits = TRAITS, .constraints = pnc_constraints, .registers = pnc_registers, \
	.cache_map = CACHE_MAP(&pnc_codes, .last_level = { 0x4000000000000001, (misses) | 1, \
							   0x4000000000000002, (misses) | 2 })

const struct ppe_intel_core ppe_panther_cove = { .name = "Panther Cove", PNC_TABLES(0xfffff000000000) };
const struct ppe_intel_core ppe_coyote_cove = { .name = "Coyote Cove", PNC_TABLES(0xff03f000000000) };
/* clang-format on */
