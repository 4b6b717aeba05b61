#include "pmu/encodings.h"

#include "pmu/catalog.h"
#include "pmu/tracefs.h"

static const void *lay_events(const struct ppe_call *call, void *object)
{
	ppe_named_configs *configs = PPE_NEW(call->arena, ppe_named_configs);
	ppe_definitions events = { 0 };
	struct ppe_pmu *pmu = object;

	if (pmu == call->machine->tracepoint)
		ppe_find_tracepoints(call, "*", "*", &events);
	else
		ppe_pmu_unprovided_events(call, pmu, &events);
	for (size_t i = 0; i < events.count; i++) {
		const struct ppe_laid *laid = ppe_lay_event(call, pmu, events.items[i]);
		struct ppe_named_config config = { .definition = events.items[i] };

		if (!laid)
			continue;
		memcpy(config.words, laid->config.words, sizeof(config.words));
		PPE_PUSH(call->arena, configs, config);
	}
	return configs;
}

const ppe_named_configs *ppe_pmu_configs(const struct ppe_call *call, struct ppe_pmu *pmu)
{
	return ppe_cached(call, &pmu->cache, lay_events, pmu);
}
