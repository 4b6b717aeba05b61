/* The public view of a PMU. */
#include "lib/errors.h"
#include "lib/scratch.h"
#include "pmu/format.h"

const char *ppe_pmu_name(const struct ppe_pmu *pmu)
{
	return ppe_given(pmu) ? pmu->name : NULL;
}

uint32_t ppe_pmu_type(const struct ppe_pmu *pmu)
{
	return ppe_given(pmu) ? pmu->type : 0;
}

enum ppe_pmu_kind ppe_pmu_kind(const struct ppe_pmu *pmu)
{
	return ppe_given(pmu) ? pmu->kind : PPE_PMU_CORE;
}

const char *ppe_pmu_cpus(const struct ppe_pmu *pmu)
{
	return ppe_given(pmu) ? pmu->cpus->text : NULL;
}

struct field_query {
	struct ppe_pmu *pmu;
	size_t index;
	const struct ppe_field *field;
};

static void find_field(const struct ppe_call *call, void *argument)
{
	struct field_query *query = argument;

	if (query->index < ppe_pmu_format_count(call, query->pmu))
		query->field = ppe_pmu_format_at(call, query->pmu, query->index);
}

int ppe_pmu_field(const struct ppe_pmu *pmu, size_t index, const struct ppe_field **field)
{
	struct field_query query = { (struct ppe_pmu *)pmu, index, NULL };
	int status = pmu && field ? ppe_with_scratch(pmu->machine, find_field, &query) : -EINVAL;

	if (field)
		*field = query.field;
	return ppe_with_errno(status || query.field ? status : -ENOENT);
}
