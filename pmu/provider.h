/* PMUs and events that the calling program supplies. */
#ifndef PPE_PMU_PROVIDER_H
#define PPE_PMU_PROVIDER_H

#include "pmu/definition.h"
#include "pmu/pmu.h"

void ppe_provider_add_pmus(const struct ppe_call *call);
/* Never call this from a loader: the provider may take locks of its own. */
void ppe_provider_events(const struct ppe_call *call, const struct ppe_pmu *pmu, const char *name,
			 ppe_definitions *found);

/* What the provider calls back. They return 0 or a negated errno, and never raise. */
int ppe_sink_take_pmu(struct ppe_sink *sink, const struct ppe_provided_pmu *pmu);
int ppe_sink_take_event(struct ppe_sink *sink, const struct ppe_provided_event *event);

#endif
