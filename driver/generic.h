/* What core drivers share: mapping a generic event to one of the PMU's own. */
#ifndef PPE_DRIVER_GENERIC_H
#define PPE_DRIVER_GENERIC_H

#include "driver/driver.h"

/* The PMU's sysfs event that has one of the generic event's names or aliases, or NULL. `aliases`
 * may be NULL. */
struct ppe_sysfs_event *ppe_find_equivalent(const struct ppe_call *call, struct ppe_pmu *pmu,
					    const struct ppe_definition *generic,
					    const struct ppe_generic_alias *aliases);
/* For a driver that lists an equivalent in sysfs exactly when it maps the generic event. */
struct ppe_raw_event ppe_map_as_listed(const struct ppe_opening *opening, uint32_t type,
				       uint64_t config, const struct ppe_generic_alias *aliases);
/* What the event being opened comes to. */
struct ppe_raw_event ppe_raw_event_of(const struct ppe_opening *opening);
struct ppe_refusal *ppe_check_generic(const struct ppe_opening *opening);

#endif
