/* What kernel/events/core.c refuses, whichever driver has the event. */
#ifndef PPE_DRIVER_PERF_CORE_H
#define PPE_DRIVER_PERF_CORE_H

#include "driver/refusal.h"

struct ppe_refusal *ppe_check_named_pmu(const struct ppe_opening *opening);
struct ppe_refusal *ppe_check_no_exclude(const struct ppe_opening *opening);
struct ppe_refusal *ppe_check_sampling(const struct ppe_opening *opening);
struct ppe_refusal *ppe_check_leader_only(const struct ppe_opening *opening);
struct ppe_refusal *ppe_check_one_pmu(const struct ppe_opening *opening);
struct ppe_refusal *ppe_check_aux_leader(const struct ppe_opening *opening);

#endif
