/* The events that PMUs list in sysfs. Each file is read only when its event is used. */
#ifndef PPE_PMU_SYSFS_EVENTS_H
#define PPE_PMU_SYSFS_EVENTS_H

#include "pmu/owners.h"

struct ppe_sysfs_event {
	const char *name;
	struct ppe_pmu *pmu;
	unsigned int side_files;
	struct ppe_definition *definition;
	atomic_bool loaded;
};

size_t ppe_sysfs_event_count(const struct ppe_call *call, struct ppe_pmu *pmu);
const struct ppe_definition *ppe_sysfs_definition(const struct ppe_call *call,
						  struct ppe_sysfs_event *event);
struct ppe_sysfs_event *ppe_sysfs_event(const struct ppe_call *call, struct ppe_pmu *pmu,
					const char *name);
void ppe_sysfs_find_everywhere(const struct ppe_call *call, const char *name,
			       struct ppe_matches *found);
/* Whether a file of this name says more about an event, as NAME.scale does, and is none itself. */
bool ppe_is_side_file(const char *name);

#endif
