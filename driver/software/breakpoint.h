/* What the debug registers can watch: kernel/events/hw_breakpoint.c, for x86 and arm64. */
#ifndef PPE_DRIVER_SOFTWARE_BREAKPOINT_H
#define PPE_DRIVER_SOFTWARE_BREAKPOINT_H

#include "pmu/machine.h"

/* The length for a breakpoint of this bp_type that is given none. */
uint64_t ppe_breakpoint_default_length(const struct ppe_call *call, unsigned int access);

#endif
