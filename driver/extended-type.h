/* Whether a generic event may name its PMU in config bits 32-63. */
#ifndef PPE_DRIVER_EXTENDED_TYPE_H
#define PPE_DRIVER_EXTENDED_TYPE_H

#include "pmu/machine.h"

bool ppe_has_extended_type(const struct ppe_call *call);

#endif
