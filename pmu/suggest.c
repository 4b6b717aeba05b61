#include "pmu/suggest.h"

#include "pmu/catalog.h"
#include "pmu/names.h"

struct spellings {
	size_t count;
	struct ppe_spelling items[];
};

/* The names are copied, because those of a provider last only as long as the call. */
static const void *format_events(const struct ppe_call *call, void *definitions)
{
	const ppe_definitions *events = definitions;
	struct spellings *spellings = ppe_alloc(
		call->arena, sizeof(*spellings) + events->count * sizeof(*spellings->items));

	spellings->count = events->count;
	for (size_t i = 0; i < events->count; i++)
		spellings->items[i] =
			ppe_spelling_of(ppe_strdup(call->arena, events->items[i]->name));
	return spellings;
}

void ppe_offer_pmu_names(const struct ppe_call *call, struct ppe_pmu *pmu,
			 struct ppe_similar *search)
{
	const struct spellings *spellings = ppe_cache_find(&pmu->cache, format_events);
	ppe_definitions events = { 0 };

	/* The events are listed first, so that the provider is asked with no lock held. */
	if (!spellings) {
		ppe_pmu_events(call, pmu, &events);
		spellings = ppe_cache_fill(call, &pmu->cache, format_events, &events);
	}
	ppe_similar_offer_all(search, spellings->items, spellings->count);
}

static const void *format_generic_events(const struct ppe_call *call, void *unused)
{
	ppe_definitions events = { 0 };

	(void)unused;
	ppe_generic_events(call->arena, &events);
	for (size_t i = PPE_HW_COUNT; i < ppe_hardware_names.count; i++)
		PPE_PUSH(call->arena, &events, &ppe_hardware_names.items[i]);
	return format_events(call, &events);
}

void ppe_offer_generic_names(const struct ppe_call *call, struct ppe_similar *search)
{
	const struct spellings *spellings =
		ppe_cached(call, &call->machine->cache, format_generic_events, NULL);

	ppe_similar_offer_all(search, spellings->items, spellings->count);
}
