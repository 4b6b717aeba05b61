#include "pmu/catalog.h"

#include "base/text.h"
#include "pmu/names.h"
#include "pmu/provider.h"
#include "pmu/sysfs-events.h"
#include "pmu/table/events.h"
#include "pmu/table/model.h"

static const struct ppe_name_list *built_in_names(const struct ppe_pmu *pmu)
{
	static const struct ppe_name_list none;

	if (pmu == pmu->machine->software)
		return &ppe_software_names;
	return pmu == pmu->machine->tool ? &ppe_tool_names : &none;
}

static int compare_to_match(const void *pmu, const void *match)
{
	size_t a = ((const struct ppe_pmu *)pmu)->index;
	size_t b = ((const struct ppe_match *)match)->pmu->index;

	return (a > b) - (a < b);
}

const struct ppe_definition *ppe_find_in_table(const struct ppe_call *call,
					       const struct ppe_pmu *pmu, const char *name)
{
	const struct ppe_vendor_event *event = ppe_vendor_event(call, name);
	const struct ppe_match *match =
		event ? PPE_SEARCH(pmu, &event->matches, compare_to_match) : NULL;

	return match ? match->definition : NULL;
}

static const struct ppe_definition *from_provider(const struct ppe_call *call,
						  const struct ppe_pmu *pmu, const char *name)
{
	ppe_definitions found = { 0 };

	ppe_provider_events(call, pmu, name, &found);
	return found.count ? found.items[0] : NULL;
}

const struct ppe_definition *ppe_find_on_pmu(const struct ppe_call *call, struct ppe_pmu *pmu,
					     const char *name)
{
	struct ppe_sysfs_event *event = ppe_sysfs_event(call, pmu, name);
	const struct ppe_definition *definition;

	if (event)
		return ppe_sysfs_definition(call, event);
	definition = ppe_name_in(built_in_names(pmu), name);
	if (!definition)
		definition = ppe_find_in_table(call, pmu, name);
	return definition ? definition : from_provider(call, pmu, name);
}

void ppe_find_everywhere(const struct ppe_call *call, const char *name, struct ppe_matches *found)
{
	const struct ppe_machine *machine = call->machine;
	struct ppe_vendor_event *vendor = ppe_vendor_event(call, name);

	/* Drivers put no dot in their names, so a vendor's dotted name spares listing every PMU. */
	if (!vendor || !strchr(name, '.') || ppe_is_shadowed(call, vendor))
		ppe_sysfs_find_everywhere(call, name, found);
	if (vendor)
		ppe_add_matches(call, found, &vendor->matches);
	for (size_t i = 0; machine->provider.list_events && i < machine->pmus.count; i++) {
		struct ppe_match match = { machine->pmus.items[i], NULL };

		match.definition = from_provider(call, match.pmu, name);
		if (match.definition)
			ppe_add_match(call, found, match);
	}
}

static void add_model_events(const struct ppe_call *call, struct ppe_pmu *pmu, uint32_t number,
			     ppe_definitions *events)
{
	struct ppe_model model = ppe_table_model(call, number);
	struct ppe_place place = { .model = number };
	const char *latest = "";

	for (uint32_t i = 0; i < model.events.count; i++) {
		const char *name = ppe_table_model_event(call, &model, i, &place);

		if (!ppe_unit_covers(call, place.unit, pmu) || ppe_equal(name, latest) ||
		    !ppe_place_suits(call, place, pmu) || ppe_sysfs_event(call, pmu, name))
			continue;
		PPE_PUSH(call->arena, events, ppe_table_definition(call, name, place.record));
		latest = name;
	}
}

void ppe_pmu_unprovided_events(const struct ppe_call *call, struct ppe_pmu *pmu,
			       ppe_definitions *events)
{
	const struct ppe_name_list *built_in = built_in_names(pmu);
	size_t count = ppe_sysfs_event_count(call, pmu);

	for (size_t i = 0; i < count; i++)
		PPE_PUSH(call->arena, events, ppe_sysfs_definition(call, &pmu->events[i]));
	for (size_t i = 0; i < built_in->count; i++)
		PPE_PUSH(call->arena, events, &built_in->items[i]);
	if (ppe_has_table(call) && pmu->origin == PPE_FROM_SYSFS) {
		int model = ppe_pmu_model(call, pmu);

		if (model > PPE_SYSTEM_MODEL)
			add_model_events(call, pmu, model, events);
		if (ppe_pmu_identifier(call, pmu))
			add_model_events(call, pmu, PPE_SYSTEM_MODEL, events);
	}
}

void ppe_pmu_events(const struct ppe_call *call, struct ppe_pmu *pmu, ppe_definitions *events)
{
	const struct ppe_name_list *built_in = built_in_names(pmu);
	ppe_definitions provided = { 0 };

	ppe_pmu_unprovided_events(call, pmu, events);
	ppe_provider_events(call, pmu, NULL, &provided);
	for (size_t i = 0; i < provided.count; i++) {
		const char *name = provided.items[i]->name;

		if (!ppe_sysfs_event(call, pmu, name) && !ppe_name_in(built_in, name) &&
		    !ppe_find_in_table(call, pmu, name))
			PPE_PUSH(call->arena, events, provided.items[i]);
	}
}

const char *ppe_definition_summary(const struct ppe_call *call,
				   const struct ppe_definition *definition)
{
	const char *summary = definition->prose ?
				      ppe_table_prose(call, definition->prose, PPE_PROSE_SUMMARY) :
				      definition->description;

	return summary && *summary ? summary : NULL;
}
