/* The real kernel behind struct ppe_syscalls. */
#ifndef PPE_COUNT_SYSCALLS_H
#define PPE_COUNT_SYSCALLS_H

#include "perf-parse-event.h"

extern const struct ppe_syscalls ppe_kernel_syscalls;

#endif
