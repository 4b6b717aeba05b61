/* What Intel's driver knows of one kind of core. */
#ifndef PPE_DRIVER_INTEL_MODELS_CORE_H
#define PPE_DRIVER_INTEL_MODELS_CORE_H

#include "driver/x86/common.h"

enum ppe_intel_kernel { PPE_IN_BOTH, PPE_IN_6_12, PPE_IN_7_3 };

/* The first row that matches decides. A table ends with a row whose mask is 0. */
struct ppe_intel_constraint {
	uint64_t mask;
	uint32_t first, last; /* it matches if the config under the mask is in this range */
	uint64_t counters;
	enum ppe_intel_kernel only;
	bool corrupts_sibling; /* it leaks counts to the core's other thread */
};

enum ppe_intel_register_kind { PPE_OFFCORE = 1, PPE_LATENCY, PPE_FRONTEND, PPE_SNOOP };

/* The register that takes an event's config1. A table ends with a row whose kind is 0. */
struct ppe_intel_register {
	uint16_t code;
	enum ppe_intel_register_kind kind;
	uint8_t number; /* among those of its kind */
	uint64_t valid;
	enum ppe_intel_kernel only;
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
	uint8_t general_count, fixed_mask;
	uint64_t reloading_counters; /* for acr_mask; 0 if they are not known */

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
	} shortest_period;
};

#endif
