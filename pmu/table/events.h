/* The table's events as this machine has them. Like a sysfs event, each is decoded on first use. */
#ifndef PPE_PMU_TABLE_EVENTS_H
#define PPE_PMU_TABLE_EVENTS_H

#include "pmu/owners.h"

struct ppe_vendor_event {
	const char *name;
	struct ppe_matches matches; /* in PMU order; never empty */
	atomic_bool shadow_loaded;
	bool shadowed;
};

/* NULL unless the table gives the name to a PMU of this machine. */
struct ppe_vendor_event *ppe_vendor_event(const struct ppe_call *call, const char *name);
/* Whether one of its PMUs has the name in sysfs too. */
bool ppe_is_shadowed(const struct ppe_call *call, struct ppe_vendor_event *event);

#endif
