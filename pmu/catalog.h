/* Each PMU's own namespace: sysfs first, then the vendor table, then a provider. */
#ifndef PPE_PMU_CATALOG_H
#define PPE_PMU_CATALOG_H

#include "pmu/machine.h"

struct ppe_match {
	struct ppe_pmu *pmu;
	const struct ppe_definition *definition;
};

struct ppe_matches {
	struct ppe_match *items;
	size_t count, capacity;
};

/* sysfs-events.c */
size_t ppe_sysfs_event_count(const struct ppe_call *call, struct ppe_pmu *pmu);
const struct ppe_definition *ppe_sysfs_definition(const struct ppe_call *call,
						  struct ppe_sysfs_event *event);
struct ppe_sysfs_event *ppe_sysfs_event(const struct ppe_call *call, struct ppe_pmu *pmu,
					const char *name);
void ppe_sysfs_find_everywhere(const struct ppe_call *call, const char *name,
			       struct ppe_matches *found);

/* vendor-events.c */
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

/* catalog.c. None of these ever gives a generic event. */
/* Keeps the list in PMU order. A PMU that is in it already has the name from a better source. */
void ppe_add_match(const struct ppe_call *call, struct ppe_matches *found, struct ppe_match match);
const struct ppe_definition *ppe_find_on_pmu(const struct ppe_call *call, struct ppe_pmu *pmu,
					     const char *name);
/* In PMU order. */
void ppe_find_everywhere(const struct ppe_call *call, const char *name, struct ppe_matches *found);
/* Every event of the PMU, each name once. */
void ppe_pmu_events(const struct ppe_call *call, struct ppe_pmu *pmu, ppe_definitions *events);
void ppe_pmu_offer_names(const struct ppe_call *call, struct ppe_pmu *pmu,
			 struct ppe_similar *search);
/* NULL if it has none. */
const char *ppe_definition_summary(const struct ppe_call *call,
				   const struct ppe_definition *definition);

#endif
