/* What perf_event_paranoid and the caller's capabilities forbid. For the live machine only. */
#ifndef PPE_DRIVER_CORE_PERMISSION_H
#define PPE_DRIVER_CORE_PERMISSION_H

#include "driver/refusal.h"

enum ppe_privilege {
	PPE_SYS_ADMIN = 1 << 0,
	PPE_PERFMON = 1 << 1, /* CAP_SYS_ADMIN gives this too */
};

/* True if permissions are not being judged. */
bool ppe_has_privilege(const struct ppe_opening *opening, enum ppe_privilege privilege);
/* These are for a target that checks permissions. */
struct ppe_refusal *ppe_check_paranoid(const struct ppe_opening *opening);
struct ppe_refusal *ppe_check_cpu_permission(const struct ppe_opening *opening);
/* For an event that sees other tasks whatever its target. */
struct ppe_refusal *ppe_check_whole_cpu_permission(const struct ppe_opening *opening);

/* perf_allow_kernel(). True where permissions are not judged. */
bool ppe_may_count_kernel(const struct ppe_opening *opening);

#endif
