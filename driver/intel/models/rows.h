/* The rows that Intel's cores are described in. */
#ifndef PPE_DRIVER_INTEL_MODELS_ROWS_H
#define PPE_DRIVER_INTEL_MODELS_ROWS_H

#include "driver/intel/intel.h"

/*
 * Each model names its case in intel_pmu_init(), or the function that sets it up, in
 * arch/x86/events/intel/core.c; the precise tables are those of ds.c. A row that changes no verdict
 * is left out.
 */

/* clang-format off */
#define ROW(bits, from, to, ...) { .mask = (bits), .first = (from), .last = (to), .counters = __VA_ARGS__ }
#define END { 0 }
#define SINCE(series) .kernels.since = PPE_LINUX_##series
#define BEFORE(series) .kernels.before = PPE_LINUX_##series
#define CONSTRAINTS(...) (const struct ppe_intel_constraint[]){ __VA_ARGS__, END }
#define REGISTERS(...) (const struct ppe_intel_register[]){ __VA_ARGS__, END }
#define CACHE_MAP(...) &(const struct ppe_intel_cache_map){ .codes = __VA_ARGS__ }

/* An event with any umask, or with one. Its filters make no difference. */
#define EVENTS(from, to, ...) ROW(PPE_INTEL_EVENT, from, to, __VA_ARGS__)
#define EVENT(event, ...) EVENTS(event, event, __VA_ARGS__)
#define UMASKED(code, ...) ROW(PPE_INTEL_EVENT_AND_UMASK, code, code, __VA_ARGS__)

/* The same, with no filter but those in the code. */
#define PLAIN_EVENTS(from, to, ...) ROW(PPE_INTEL_EVENT | PPE_INTEL_FILTER_BITS, from, to, __VA_ARGS__)
#define PLAIN_EVENT(event, ...) PLAIN_EVENTS(event, event, __VA_ARGS__)
#define EXACTLY(code, ...) ROW(PPE_INTEL_EVENT_AND_UMASK | PPE_INTEL_FILTER_BITS, code, code, __VA_ARGS__)
#define ANY_PLAIN(counters) ROW(PPE_INTEL_FILTER_BITS, 0, 0, counters)

/* intel_pmu_check_event_constraints(). Event 0 is no event: only its fixed counter knows it. */
#define FIXED_SINCE(series, code, number) \
	ROW(PPE_INTEL_RAW_BITS | PPE_INTEL_TSX_BITS, code, code, \
	    PPE_FIXED(number) | ((code) & PPE_INTEL_EVENT ? UINT32_MAX : 0), SINCE(series))
#define FIXED(code, number) FIXED_SINCE(5_10, code, number)

/* Instructions, cycles and reference cycles, and the second codes that newer cores have for them. */
#define THREE_FIXED FIXED(0x00c0, 0), FIXED(0x003c, 1), FIXED(0x0300, 2)
#define NEWER_FIXED FIXED_SINCE(7_3, 0x0200, 1), FIXED_SINCE(6_12, 0x013c, 2)
#define FIXED_SLOTS FIXED_SINCE(6_1, 0x0100, 0), FIXED(0x0400, 3)
#define PRECISE_FIXED \
	EXACTLY(0x0100, PPE_FIXED(0), SINCE(6_1), BEFORE(7_3)), EXACTLY(0x0400, PPE_FIXED(3), BEFORE(7_3))
#define FIXED_TOPDOWN \
	FIXED(0x0073, 4), FIXED(0x019c, 5), FIXED(0x02c2, 6), \
	FIXED_SINCE(7_3, 0x0500, 4), FIXED_SINCE(7_3, 0x0600, 5), FIXED_SINCE(7_3, 0x0700, 6)

#define REGISTER(event, of_kind, index, ...) { .code = (event), .kind = (of_kind), .number = (index), .valid = __VA_ARGS__ }
#define OFFCORE(code, number, ...) REGISTER(code, PPE_OFFCORE, number, __VA_ARGS__)
#define FOUR_OFFCORE(event, valid) \
	OFFCORE(0x100 | (event), 0, valid), OFFCORE(0x200 | (event), 1, valid), \
	OFFCORE(0x400 | (event), 2, valid), OFFCORE(0x800 | (event), 3, valid)
#define LATENCY(code) REGISTER(code, PPE_LATENCY, 0, 0xffff)
#define FRONTEND(code, valid) REGISTER(code, PPE_FRONTEND, 0, valid)
/* clang-format on */

/* Cycles, as those in which fewer than 16 instructions or uops retire. */
enum {
	CYCLES_BY_INSTRUCTIONS = 0x108000c0,
	CYCLES_BY_UOPS = 0x108001c2,
	CYCLES_BY_PRECISE_INSTRUCTIONS = 0x108001c0,
};

/* core.c */
extern const struct ppe_intel_core ppe_nehalem, ppe_westmere, ppe_sandy_bridge, ppe_sandy_bridge_ep,
	ppe_ivy_bridge, ppe_ivy_bridge_ep, ppe_haswell, ppe_broadwell, ppe_skylake, ppe_ice_lake,
	ppe_ice_lake_x, ppe_golden_cove, ppe_golden_cove_x, ppe_redwood_cove, ppe_redwood_cove_x,
	ppe_lion_cove, ppe_lion_cove_arrow_lake, ppe_panther_cove, ppe_coyote_cove;
/* atom.c */
extern const struct ppe_intel_core ppe_silvermont, ppe_knights_landing, ppe_goldmont,
	ppe_goldmont_plus, ppe_tremont, ppe_gracemont, ppe_crestmont, ppe_skymont, ppe_darkmont,
	ppe_darkmont_x, ppe_arctic_wolf;

#endif
