/* From a PMU's config words back to its named events. */
#ifndef PPE_PMU_ENCODINGS_H
#define PPE_PMU_ENCODINGS_H

#include "pmu/encode.h"

struct ppe_named_config {
	const struct ppe_definition *definition;
	uint64_t words[PPE_CONFIG_WORDS];
};

typedef PPE_VECTOR(struct ppe_named_config) ppe_named_configs;

/* Of the events that sysfs, tracefs or the table gives the PMU, and that need no parameter. */
const ppe_named_configs *ppe_pmu_configs(const struct ppe_call *call, struct ppe_pmu *pmu);

#endif
