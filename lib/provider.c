/* The public functions that a provider calls. */
#include "lib/errors.h"
#include "pmu/provider.h"

int ppe_sink_add_pmu(struct ppe_sink *sink, const struct ppe_provided_pmu *pmu)
{
	return ppe_with_errno(sink ? ppe_sink_take_pmu(sink, pmu) : -EINVAL);
}

int ppe_sink_add_event(struct ppe_sink *sink, const struct ppe_provided_event *event)
{
	return ppe_with_errno(sink ? ppe_sink_take_event(sink, event) : -EINVAL);
}
