/* The kernel's own events, which libpfm4 calls by the names of their constants. */
#ifndef PPE_RESOLVE_FOREIGN_GENERIC_H
#define PPE_RESOLVE_FOREIGN_GENERIC_H

#include "resolve/foreign/spelling.h"

/* What perf would call PERF_COUNT_HW_CPU_CYCLES or RAPL_ENERGY_PKG. NULL for any other name. */
const char *ppe_name_for_perf_constant(struct ppe_arena *arena,
				       const struct ppe_foreign_spelling *spelling);

#endif
