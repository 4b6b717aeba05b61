/* What the files of Intel's drivers share. */
#ifndef PPE_DRIVER_INTEL_INTEL_H
#define PPE_DRIVER_INTEL_INTEL_H

#include "driver/x86/x86.h"

#include <stdint.h>

/* The bits of an Intel core event's config, which follow IA32_PERFEVTSELx. */

#define PPE_INTEL_EVENT 0xffULL
#define PPE_INTEL_EVENT_AND_UMASK 0xffffULL
/* The event and umask with edge, inv and cmask: what the driver copies from any raw event. */
#define PPE_INTEL_RAW_BITS 0xff84ffffULL
#define PPE_INTEL_ANY_THREAD (1ULL << 21)
#define PPE_INTEL_IN_TX_CP (1ULL << 33)
#define PPE_INTEL_TSX_BITS (1ULL << 32 | PPE_INTEL_IN_TX_CP)
/* edge, pc, any, inv, cmask, in_tx and in_tx_cp. */
#define PPE_INTEL_FILTER_BITS 0x3ffac0000ULL

/* Branches, for AnyThread: a driver that takes the bit at all takes it for these. */
#define PPE_INTEL_ANY_THREAD_PROBE (PPE_INTEL_BRANCHES | PPE_INTEL_ANY_THREAD)

/* Events and umasks. */
enum {
	PPE_INTEL_CYCLES = 0x003c,
	PPE_INTEL_INSTRUCTIONS = 0x00c0,
	PPE_INTEL_PRECISE_INSTRUCTIONS = 0x01c0,
	PPE_INTEL_BRANCHES = 0x00c4,
	PPE_INTEL_LOAD_LATENCY = 0x01cd,
	PPE_INTEL_FIRST_METRIC = 0x8000,
	PPE_INTEL_MEM_LOADS_AUX = 0x8203,
	PPE_INTEL_GUEST_LBR = 0x1b00,
};

/* ---- models/core.c ---- */

/* The kernels that have a row. Either may be 0. */
struct ppe_intel_kernels {
	enum ppe_linux since, before;
};

/* The first row that matches decides. A table ends with a row whose mask is 0. */
struct ppe_intel_constraint {
	uint64_t mask;
	uint32_t first, last; /* it matches if the config under the mask is in this range */
	uint64_t counters;
	struct ppe_intel_kernels kernels;
	bool corrupts_sibling; /* it leaks counts to the core's other thread */
};

enum ppe_intel_register_kind { PPE_OFFCORE = 1, PPE_LATENCY, PPE_FRONTEND, PPE_SNOOP };

/* The register that takes an event's config1. A table ends with a row whose kind is 0. */
struct ppe_intel_register {
	uint16_t code;
	enum ppe_intel_register_kind kind;
	uint8_t number; /* among those of its kind */
	uint64_t valid;
	struct ppe_intel_kernels kernels;
};

struct ppe_intel_cache_map {
	const ppe_x86_cache_codes *codes;
	/* What goes into the offcore response register. */
	uint64_t last_level[PPE_CACHE_COLUMNS], node[PPE_CACHE_COLUMNS];
	const struct ppe_intel_cache_map *in_7_3; /* if it has changed */
};

enum ppe_intel_trait {
	PPE_DOUBLES_WITHOUT_SMT = 1 << 0, /* a thread then has its sibling's counters too */
	PPE_SAMPLES_ANY_EVENT = 1 << 1,	  /* one that `precise` lacks is precise all the same */
	PPE_SKID_NEEDS_LBR = 1 << 2,	  /* precise_ip above 1 reads the last branch */
	PPE_COARSE_LBR_FILTER = 1 << 3,	  /* it cannot select calls and returns without jumps */
	PPE_LBR_CALL_STACK = 1 << 4,
	PPE_LBR_BESIDE_PT = 1 << 5,
	PPE_NEEDS_MEM_LOADS_AUX = 1 << 6,
	PPE_SAMPLES_INTO_PT = 1 << 7,	 /* unless the CPU is hybrid */
	PPE_LBR_INFO_IN_FILTER = 1 << 8, /* its filter also says whether to read flags and cycles */
	PPE_NO_L3 = 1 << 9,
	/* With SMT off, counters 4-7 read 0 for user mode alone: LIKWID's issues 59 and 517. */
	PPE_UPPER_COUNTERS_NEED_KERNEL = 1 << 10,
	PPE_LBR_INFO2_IN_FILTER = 1 << 11,    /* as PPE_LBR_INFO_IN_FILTER, but not in Linux 5.10 */
	PPE_ROWS_END_WITH_COUNTERS = 1 << 12, /* those after the last fixed counter are cut off */
};

/* What precise_ip 3 takes, by the kernel's NAME_get_event_constraints(). */
enum ppe_intel_distribution {
	PPE_AS_LEVEL_2,
	PPE_AS_ICL,
	PPE_AS_GLC,
	PPE_AS_GLP,
	PPE_AS_TNT,
	PPE_AS_CMT
};

struct ppe_intel_core {
	const char *name;
	/* CPUID gives these, and sysfs does not show them. */
	uint8_t general_count, fixed_mask; /* `general_count` is 0 if the CPU is unknown */
	bool is_architectural;		   /* the kernel does not know the CPU */
	bool is_from_table;		   /* its constraints are the vendor table's */
	uint64_t reloading_counters;	   /* for acr_mask; 0 if they are not known */

	unsigned int traits;			     /* enum ppe_intel_trait */
	const struct ppe_intel_cache_map *cache_map; /* NULL if it is not known */
	const struct ppe_intel_constraint *constraints;
	const struct ppe_intel_constraint *precise; /* may be NULL */
	const struct ppe_intel_register *registers; /* may be NULL */

	/* Where cycles cannot be precise, what stands in for them: up to level 2, and at 3. */
	uint32_t precise_cycles[2];
	enum ppe_intel_distribution distribution;
	/* limit_period(): for any event, for INST_RETIRED.PREC_DIST, and at precise_ip 3. */
	struct {
		uint8_t any, instructions, level_3;
		enum ppe_linux since; /* may be 0 */
	} shortest_period;
};

/* ---- model.c ---- */

const struct ppe_intel_core *ppe_intel_core_of(const struct ppe_call *call, struct ppe_pmu *pmu);

static inline bool ppe_intel_has(const struct ppe_opening *opening, enum ppe_intel_trait trait)
{
	return ppe_intel_core_of(opening->call, opening->pmu)->traits & trait;
}

/* ---- branches.c ---- */

/* Whether each record of a branch is to hold this event's count. */
static inline bool ppe_intel_logs_counts(const struct ppe_attr *attr)
{
	return attr->branch_sample_type & PPE_BRANCH_COUNTERS;
}

bool ppe_intel_uses_bts(const struct ppe_opening *opening);
unsigned int ppe_intel_branch_role(const struct ppe_opening *opening);
struct ppe_refusal *ppe_intel_check_skid_branches(const struct ppe_opening *opening);
struct ppe_refusal *ppe_intel_check_bts(const struct ppe_opening *opening);
struct ppe_refusal *ppe_intel_check_branch_counters(const struct ppe_opening *opening);
struct ppe_refusal *ppe_intel_check_lbr(const struct ppe_opening *opening);
struct ppe_register_need ppe_intel_branch_filter_need(const struct ppe_opening *opening);
void ppe_intel_constrain_branches(const struct ppe_opening *opening,
				  struct ppe_event_constraint *constraint);

/* ---- constraints.c ---- */

/* What the driver will program, less the bits that say when to count. The event is mapped. */
uint64_t ppe_intel_hardware_config(const struct ppe_opening *opening);
bool ppe_intel_is_guest_lbr(const struct ppe_opening *opening);
struct ppe_hw_counters ppe_intel_counters(const struct ppe_opening *opening);
void ppe_intel_constrain(const struct ppe_opening *opening,
			 struct ppe_event_constraint *constraint);
struct ppe_refusal *ppe_intel_check_register(const struct ppe_opening *opening);
struct ppe_refusal *ppe_intel_check_some_counter(const struct ppe_opening *opening);

struct ppe_refusal *ppe_intel_check_register_in_effect(const struct ppe_opening *opening);

/* ---- reload.c ---- */

struct ppe_refusal *ppe_intel_check_reload(const struct ppe_opening *opening);
void ppe_intel_constrain_reload(const struct ppe_opening *opening,
				struct ppe_event_constraint *constraint);

/* ---- topdown.c ---- */

extern const struct ppe_topdown ppe_intel_topdown;

enum { PPE_INTEL_SLOTS_COUNTER = 3 };

/* PPE_ROLE_SLOTS, a metric's bit, or 0. */
unsigned int ppe_intel_topdown_role(const struct ppe_call *call, struct ppe_pmu *pmu,
				    uint64_t config);
struct ppe_refusal *ppe_intel_check_topdown(const struct ppe_opening *opening);
struct ppe_refusal *ppe_intel_check_topdown_is_there(const struct ppe_opening *opening);
const char *ppe_intel_if_topdown_absent(const char *name);

/* ---- models/boxes.c ---- */

/* An event whose config has `code` under `mask` uses these bits of the filter. */
struct ppe_intel_box_filter {
	uint32_t mask, code;
	uint64_t bits; /* 0 in the row that ends a table */
};

extern const struct ppe_intel_box_filter ppe_snbep_cbox_filter[], ppe_ivbep_cbox_filter[],
	ppe_hswep_cbox_filter[], ppe_hswep_ubox_filter[], ppe_knl_cha_filter[],
	ppe_skx_cha_filter[], ppe_spr_cha_filter[];

struct ppe_intel_box_constraint {
	uint8_t first, last; /* events */
	uint8_t counters;    /* 0 in the row that ends a table */
};

struct ppe_intel_box {
	const char *name; /* after "uncore_" */
	uint8_t counters;
	enum { PPE_NO_FIXED, PPE_FIXED_IN_EACH, PPE_FIXED_IN_FIRST } fixed;
	const struct ppe_intel_box_constraint *constraints; /* may be NULL */
	/* NULL unless its counters share one register for config1. */
	const struct ppe_intel_box_filter *filter;
};

/* NULL if the CPU or the box has no model. */
const struct ppe_intel_box *ppe_intel_box_of(const struct ppe_call *call, struct ppe_pmu *pmu);

#endif
