/* Looks events up in all of a machine's sources: by name, by a similar name or by encoding. */
#include "pmu/events.h"

#include "base/text.h"
#include "pmu/table.h"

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

	/* No sysfs event has a dot in its name, so a dotted name needs no listing of the PMUs. */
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
	const char *latest = "";

	for (uint32_t i = 0; i < model.events.count; i++) {
		struct ppe_place place = ppe_table_event_place(call, &model, i);
		const char *name;

		if (!ppe_unit_covers(call, place.unit, pmu))
			continue;
		name = ppe_table_event_name(call, &model, i);
		place.model = number;
		if (ppe_equal(name, latest) || !ppe_place_suits(call, place, pmu) ||
		    ppe_sysfs_event(call, pmu, name))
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

static const void *encode_events(const struct ppe_call *call, void *object)
{
	ppe_named_configs *configs = PPE_NEW(call->arena, ppe_named_configs);
	ppe_definitions events = { 0 };
	struct ppe_pmu *pmu = object;

	if (pmu == call->machine->tracepoint)
		ppe_find_tracepoints(call, "*", "*", &events);
	else
		ppe_pmu_unprovided_events(call, pmu, &events);
	for (size_t i = 0; i < events.count; i++) {
		const struct ppe_encoded *encoded =
			ppe_encode_definition(call, pmu, events.items[i]);
		struct ppe_named_config config = { .definition = events.items[i] };

		if (!encoded)
			continue;
		memcpy(config.words, encoded->config.words, sizeof(config.words));
		PPE_PUSH(call->arena, configs, config);
	}
	return configs;
}

const ppe_named_configs *ppe_pmu_configs(const struct ppe_call *call, struct ppe_pmu *pmu)
{
	return ppe_cached(call, &pmu->cache, encode_events, pmu);
}

const struct ppe_definition *ppe_event_with_config(const struct ppe_call *call, struct ppe_pmu *pmu,
						   const uint64_t words[PPE_CONFIG_WORDS])
{
	const ppe_named_configs *configs = ppe_pmu_configs(call, pmu);
	const struct ppe_definition *first = NULL;

	for (size_t i = 0; i < configs->count; i++) {
		const struct ppe_definition *definition = configs->items[i].definition;

		if (memcmp(configs->items[i].words, words, sizeof(configs->items[i].words)) != 0)
			continue;
		if (definition->source == PPE_SOURCE_VENDOR &&
		    !(definition->flags & PPE_EVENT_DEPRECATED))
			return definition;
		first = first ? first : definition;
	}
	return first;
}

const struct ppe_definition *ppe_described_as(const struct ppe_call *call, struct ppe_pmu *pmu,
					      const struct ppe_definition *definition)
{
	const struct ppe_definition *vendors;
	const struct ppe_encoded *own, *other;

	if (definition->source != PPE_SOURCE_SYSFS || !ppe_has_table(call) ||
	    !(own = ppe_encode_definition(call, pmu, definition)))
		return definition;
	vendors = ppe_find_in_table(call, pmu, definition->name);
	other = vendors ? ppe_encode_definition(call, pmu, vendors) : NULL;
	if (!other ||
	    memcmp(own->config.words, other->config.words, sizeof(own->config.words)) != 0)
		vendors = ppe_event_with_config(call, pmu, own->config.words);
	return vendors && vendors->source == PPE_SOURCE_VENDOR ? vendors : definition;
}

bool ppe_event_code_of(const struct ppe_call *call, struct ppe_pmu *pmu, uint64_t config,
		       struct ppe_event_code *code)
{
	const struct ppe_field *event = ppe_pmu_format(call, pmu, "event");
	const struct ppe_field *umask = ppe_pmu_format(call, pmu, "umask");

	if (!event || event->word)
		return false;
	code->event = ppe_extract(config, event->mask);
	code->umask = umask && !umask->word ? ppe_extract(config, umask->mask) : 0;
	return true;
}

/* The unit masks that a PMU's events have with one event number. */
struct unit_masks {
	uint64_t bits;
	bool has_zero;
};

static const void *gather_unit_masks(const struct ppe_call *call, void *pmu)
{
	const ppe_named_configs *configs = ppe_pmu_configs(call, pmu);
	struct ppe_map *by_event = PPE_NEW(call->arena, struct ppe_map);
	struct ppe_event_code code;

	for (size_t i = 0;
	     i < configs->count && ppe_event_code_of(call, pmu, configs->items[i].words[0], &code);
	     i++) {
		struct unit_masks *masks = ppe_map_entry(
			call->arena, by_event, (struct ppe_key){ .a = code.event }, sizeof(*masks));

		masks->bits |= code.umask;
		masks->has_zero |= !code.umask;
	}
	return by_event;
}

bool ppe_pmu_lacks_code(const struct ppe_call *call, struct ppe_pmu *pmu,
			struct ppe_event_code code)
{
	const struct unit_masks *masks;

	if (!ppe_has_table(call) || ppe_pmu_model(call, pmu) < 0)
		return false;
	masks = ppe_map_find(ppe_cached(call, &pmu->cache, gather_unit_masks, pmu),
			     (struct ppe_key){ .a = code.event });
	return !masks || (code.umask ? code.umask & ~masks->bits : !masks->has_zero);
}

/* One name of a code, with its places in the form that the table's index has them. */
struct code_name {
	const char *name;
	struct ppe_buffer places;
	struct code_name *next;
};

static void index_model(const struct ppe_call *call, struct ppe_map *names, const bool *is_core,
			uint32_t number)
{
	const struct ppe_model model = ppe_table_model(call, number);

	for (uint32_t i = 0; i < model.events.count; i++) {
		const struct ppe_place place = ppe_table_event_place(call, &model, i);
		struct ppe_key code = { 0 };
		struct code_name **known;
		const char *name;

		if (place.unit >= call->machine->table->units.count || !is_core[place.unit] ||
		    !ppe_table_plain_code(call, place.record, &code.a, &code.b))
			continue;
		name = ppe_table_event_name(call, &model, i);
		known = (struct code_name **)ppe_map_at(call->arena, names, code);
		while (*known && !ppe_equal((*known)->name, name))
			known = &(*known)->next;
		if (!*known) {
			*known = PPE_NEW(call->arena, struct code_name);
			**known = (struct code_name){ name, { .arena = call->arena }, NULL };
		}
		ppe_append_bytes(&(*known)->places,
				 (const char[PPE_PLACE_SIZE]){ (char)number, (char)(number >> 8) },
				 PPE_PLACE_SIZE);
	}
}

/* A map from each code of this architecture's core PMUs to its names. */
static const void *index_codes(const struct ppe_call *call, void *unused)
{
	const char *arch = ppe_arch_name(ppe_identity(call)->arch);
	const struct ppe_table *table = call->machine->table;
	struct ppe_map *names = PPE_NEW(call->arena, struct ppe_map);
	bool *wanted = PPE_NEW_ARRAY(call->arena, bool, table->models.count);
	bool *is_core = PPE_NEW_ARRAY(call->arena, bool, table->units.count);

	(void)unused;
	for (uint32_t unit = 0; unit < table->units.count; unit++)
		is_core[unit] = ppe_is_core_unit(call, unit);
	for (uint32_t i = 0; arch && i < table->cpus.count; i++) {
		const struct ppe_cpu_row row = ppe_table_cpu(call, i);

		if (row.model < table->models.count && ppe_equal(row.arch, arch))
			wanted[row.model] = true;
	}
	for (uint32_t model = 0; model < table->models.count; model++)
		if (wanted[model])
			index_model(call, names, is_core, model);
	return names;
}

struct ppe_places ppe_places_of_code(const struct ppe_call *call, struct ppe_event_code code)
{
	const struct ppe_map *names = ppe_cached(call, &call->machine->cache, index_codes, NULL);
	struct ppe_places best = { 0 };

	for (const struct code_name *known =
		     ppe_map_find(names, (struct ppe_key){ code.event, code.umask, 0 });
	     known; known = known->next)
		if (known->places.length / PPE_PLACE_SIZE > best.count)
			best = (struct ppe_places){ known->name,
						    (const unsigned char *)known->places.data,
						    known->places.length / PPE_PLACE_SIZE };
	return best;
}
