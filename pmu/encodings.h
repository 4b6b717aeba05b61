/* From a PMU's config words back to its named events. */
#ifndef PPE_PMU_ENCODINGS_H
#define PPE_PMU_ENCODINGS_H

#include "pmu/encode.h"
#include "pmu/table/table.h"

struct ppe_named_config {
	const struct ppe_definition *definition;
	uint64_t words[PPE_CONFIG_WORDS];
};

typedef PPE_VECTOR(struct ppe_named_config) ppe_named_configs;

/* Of the events that sysfs, tracefs or the table gives the PMU, and that need no parameter. */
const ppe_named_configs *ppe_pmu_configs(const struct ppe_call *call, struct ppe_pmu *pmu);

/* What tells a core PMU's events apart, less their filters. */
struct ppe_event_code {
	uint64_t event, umask;
};

/* False if the PMU has no `event` field. */
bool ppe_event_code_of(const struct ppe_call *call, struct ppe_pmu *pmu, uint64_t config,
		       struct ppe_event_code *code);
/* False if the table does not know the PMU's CPU. Unit masks of one event may be combined. */
bool ppe_pmu_lacks_code(const struct ppe_call *call, struct ppe_pmu *pmu,
			struct ppe_event_code code);
/* The commonest name of the code on the cores of this architecture, and where it has that code. */
struct ppe_places ppe_places_of_code(const struct ppe_call *call, struct ppe_event_code code);

#endif
