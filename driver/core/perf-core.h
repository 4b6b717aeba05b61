/* What kernel/events/core.c refuses, whichever driver has the event. */
#ifndef PPE_DRIVER_CORE_PERF_CORE_H
#define PPE_DRIVER_CORE_PERF_CORE_H

#include "driver/refusal.h"

/* Its checks on either side of the driver's event_init(), in order, up to the first refusal. */
struct ppe_refusal *ppe_check_before_driver(const struct ppe_opening *opening);
struct ppe_refusal *ppe_check_after_driver(const struct ppe_opening *opening);

#endif
