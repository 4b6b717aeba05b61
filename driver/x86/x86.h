/* What Intel's and AMD's drivers share. */
#ifndef PPE_DRIVER_X86_X86_H
#define PPE_DRIVER_X86_X86_H

#include "driver/driver.h"

/* ---- common.c ---- */

/* A family and a model in one number, as in the kernel's x86_vfm. Family 6 is left out. */
#define PPE_X86_CPU(family, model) (((family) == 6 ? 0 : (family) << 8) | (model))

struct ppe_x86_cpu {
	unsigned int family, model; /* both 0 if they are not known */
};

const struct ppe_x86_cpu *ppe_x86_cpu(const struct ppe_call *call);
/* `cpus` holds values of PPE_X86_CPU(), and ends with 0. */
bool ppe_x86_is_among(const struct ppe_call *call, const uint16_t *cpus);

/* usr, os, int and en: raw codes often carry them, and the drivers set them themselves. */
#define PPE_X86_CONTROL_BITS 0x530000ULL

enum ppe_x86_role {
	/* Three ways to record branches, of which the kernel lets one be in use. */
	PPE_ROLE_LBR = PPE_ROLE_PRIVATE,
	PPE_ROLE_BTS = PPE_ROLE_PRIVATE << 1,
	PPE_ROLE_PT = PPE_ROLE_PRIVATE << 2,
	PPE_ROLE_CHECKPOINTED = PPE_ROLE_PRIVATE << 3, /* it has in_tx_cp */
};

enum { PPE_L1D, PPE_L1I, PPE_LL, PPE_DTLB, PPE_ITLB, PPE_BPU, PPE_NODE, PPE_CACHES };

/*
 * A row of a cache map has loads, stores and prefetches, each as accesses and then misses. A
 * code of 0 is an event that this CPU lacks, and PPE_NEVER is one that no CPU could have.
 */
enum { PPE_CACHE_COLUMNS = 6, PPE_NEVER = -1 };
typedef int32_t ppe_x86_cache_codes[PPE_CACHES][PPE_CACHE_COLUMNS];

#define PPE_NEVER_STORES PPE_NEVER, PPE_NEVER
#define PPE_ONLY_LOADS PPE_NEVER_STORES, PPE_NEVER, PPE_NEVER

static inline unsigned int ppe_x86_cache_column(uint64_t config)
{
	return 2 * (config >> 8 & 0xff) + (config >> 16 & 0xff);
}

/* `codes` is NULL if the driver's cache map is not known. */
struct ppe_raw_event ppe_x86_map_generic(const struct ppe_opening *opening, uint32_t type,
					 uint64_t config, const ppe_x86_cache_codes *codes);
struct ppe_refusal *ppe_x86_check_precision(const struct ppe_opening *opening);
struct ppe_refusal *ppe_x86_refuse_precise_count(const struct ppe_opening *opening);
/* NULL unless the PMU is known to have no record of branches. */
struct ppe_refusal *ppe_x86_refuse_without_lbr(const struct ppe_opening *opening);
/* For an event that may record branches. */
struct ppe_refusal *ppe_x86_check_exclusive(const struct ppe_opening *opening);
/* For a PMU of free-running counters, which lists each one that the CPU has. */
struct ppe_refusal *ppe_x86_check_listed(const struct ppe_opening *opening);
struct ppe_hw_counters ppe_x86_free_running(const struct ppe_opening *opening);
bool ppe_x86_has_watchdog(const struct ppe_call *call);

/* ---- amd/core.c ---- */

/* From 1, or 0 for a CPU that Linux 7.3 does not know as a Zen. */
unsigned int ppe_amd_zen_generation(const struct ppe_call *call);

#endif
