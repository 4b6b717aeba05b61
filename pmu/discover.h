/* Finds a machine's PMUs while it is being opened. */
#ifndef PPE_PMU_DISCOVER_H
#define PPE_PMU_DISCOVER_H

#include "pmu/machine.h"

/* `path` names the machine in messages. */
void ppe_machine_find_pmus(const struct ppe_call *call, const char *path);

#endif
