/* What the drivers in arch/x86/events share. */
#ifndef PPE_DRIVER_X86_COMMON_H
#define PPE_DRIVER_X86_COMMON_H

#include "driver/driver.h"

/* usr, os, int and en: raw codes often carry them, and the drivers set them themselves. */
#define PPE_X86_CONTROL_BITS 0x530000ULL

enum ppe_mapping ppe_x86_map_generic(const struct ppe_call *call, struct ppe_pmu *pmu,
				     uint32_t type, uint64_t config, uint64_t *raw);
struct ppe_refusal *ppe_x86_check_precision(const struct ppe_opening *opening);
/* For a PMU of free-running counters, which lists each one that the CPU has. */
struct ppe_refusal *ppe_x86_check_listed(const struct ppe_opening *opening);
bool ppe_x86_has_watchdog(const struct ppe_call *call);

#endif
