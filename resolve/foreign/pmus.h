/* libpfm4's names for PMUs, which say what CPU an event is for. */
#ifndef PPE_RESOLVE_FOREIGN_PMUS_H
#define PPE_RESOLVE_FOREIGN_PMUS_H

#include "pmu/pmu.h"

/* Whether the machine has one of these CPUs, which have spaces between them: "skl clx". */
bool ppe_is_libpfm_cpu(const struct ppe_call *call, const char *names);
/*
 * Finds the PMU that stands before "::". *pmu stays NULL where the name narrows nothing down.
 * Returns NULL, or why the machine has no such PMU.
 */
const char *ppe_find_libpfm_pmu(const struct ppe_call *call, const char *name,
				struct ppe_pmu **pmu);

#endif
