/* A PMU's format fields. Each file is read only when its field is used. */
#ifndef PPE_PMU_FORMAT_H
#define PPE_PMU_FORMAT_H

#include "pmu/pmu.h"

struct ppe_format {
	struct ppe_field field;
	struct ppe_pmu *pmu;
	atomic_bool loaded;
};

size_t ppe_pmu_format_count(const struct ppe_call *call, struct ppe_pmu *pmu);
/* In name order. */
const struct ppe_field *ppe_pmu_format_at(const struct ppe_call *call, struct ppe_pmu *pmu,
					  size_t index);
/* NULL if the PMU has no such field. */
const struct ppe_field *ppe_pmu_format(const struct ppe_call *call, struct ppe_pmu *pmu,
				       const char *name);
/* Does not read the file. */
bool ppe_pmu_has_format(const struct ppe_call *call, struct ppe_pmu *pmu, const char *name);

#endif
