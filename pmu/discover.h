/* Finds a machine's PMUs while it is being opened, and tells whether those are all. */
#ifndef PPE_PMU_DISCOVER_H
#define PPE_PMU_DISCOVER_H

#include "pmu/machine.h"

/* `path` names the machine in messages. */
void ppe_machine_find_pmus(const struct ppe_call *call, const char *path);
/* Whether its files are those of only some of a machine's PMUs. */
bool ppe_is_partial(const struct ppe_call *call);

#endif
