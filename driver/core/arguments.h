/*
 * What perf_event_open refuses in an attr or a call that a program made for itself. Of these
 * mistakes, an event string can make only that of `inherit`.
 */
#ifndef PPE_DRIVER_CORE_ARGUMENTS_H
#define PPE_DRIVER_CORE_ARGUMENTS_H

#include "driver/refusal.h"

/* Those that come before the driver is asked. */
struct ppe_refusal *ppe_check_call_as_made(const struct ppe_opening *opening);
/* For a group that follows a task. */
struct ppe_refusal *ppe_check_inherit_agrees(const struct ppe_opening *opening);
struct ppe_refusal *ppe_check_beside_leader(const struct ppe_opening *opening);
/*
 * The kernel looks at the CPU first. It is asked last here, because a machine's lists of CPUs are
 * the part of it that is least likely to be those of the machine that made the call.
 */
struct ppe_refusal *ppe_check_cpu_argument(const struct ppe_opening *opening);

#endif
