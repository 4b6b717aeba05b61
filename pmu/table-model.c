/* Finds the vendor table's model and events for each of a machine's PMUs. */
#include "base/text.h"
#include "pmu/table.h"

#include <stdint.h>
#include <string.h>

static const char *atom_end(const char *atom)
{
	size_t length = *atom == '[' ? strcspn(atom, "]\n") : *atom == '\\';

	return atom + length + (atom[length] && atom[length] != '\n');
}

static bool atom_matches(const char *atom, const char *end, char c)
{
	if (*atom != '[')
		return *atom == '.' || end[-1] == c;
	for (atom++, end--; atom < end; atom++) {
		if (atom + 2 < end && atom[1] == '-' ? c >= *atom && c <= atom[2] : c == *atom)
			return true;
		atom += atom + 2 < end && atom[1] == '-' ? 2 : 0;
	}
	return false;
}

static bool starts_with_literal(const char *pattern)
{
	char c = *pattern;

	return c && c != '[' && c != '\\' && c != '.' && c != '*' && c != '\n' && pattern[1] != '*';
}

/* Tracks every position that the atoms so far can reach, so no pattern can make it slow. */
bool ppe_pattern_match(const char *pattern, const char *text, size_t length)
{
	uint64_t reached;

	/* Most rows differ from the text in their literal start. */
	for (; length && *pattern == *text && starts_with_literal(pattern); length--) {
		pattern++;
		text++;
	}
	reached = length < 64 && !starts_with_literal(pattern);

	while (reached && *pattern && *pattern != '\n') {
		const char *end = atom_end(pattern);
		bool starred = *end == '*';
		uint64_t next = starred ? reached : 0;

		for (size_t at = __builtin_ctzll(reached); at < length; at++) {
			uint64_t from = (starred ? next : reached) >> at;

			if (!from)
				break;
			if ((from & 1) && atom_matches(pattern, end, text[at]))
				next |= 2ULL << at;
		}
		reached = next;
		pattern = end + starred;
	}
	return reached && (reached >> length & 1);
}

enum example { FIRST_OF_SETS, LAST_OF_SETS, REPEATED_ONCE };

/* A text that matches, with the first or else the last character of each set. */
static const char *pattern_example(struct ppe_arena *arena, const char *pattern, enum example kind)
{
	struct ppe_buffer text = { .arena = arena };

	while (*pattern && *pattern != '\n') {
		const char *end = atom_end(pattern), *chosen = end - 1;

		if (*pattern == '[' && end - pattern > 2)
			chosen = kind == FIRST_OF_SETS ? pattern + 1 : end - 2;
		if (*end != '*' || kind == REPEATED_ONCE)
			ppe_append_bytes(&text, chosen, 1);
		pattern = end + (*end == '*');
	}
	return ppe_buffer_text(&text);
}

/* Bits 20-23 and 0-3 of a MIDR: variant and revision. */
#define MIDR_VERSION 0xf0000fULL

struct unit {
	atomic_bool loaded;
	uint32_t number;
	struct ppe_pmus pmus;
};

struct models {
	int first_model;
	bool *has_model;
	struct unit *units;
};

static bool cpuid_matches(const struct ppe_cpu_row *row, const char *cpuid)
{
	const char *last_dash = strrchr(cpuid, '-');
	uint64_t listed, actual;

	/* A row covers its own revision of the core and all later ones. */
	if (ppe_equal(row->arch, "arm64"))
		return !ppe_parse_hex(row->pattern, &listed) && !ppe_parse_hex(cpuid, &actual) &&
		       !((listed ^ actual) & ~MIDR_VERSION) && actual >= listed;
	if (ppe_pattern_match(row->pattern, cpuid, strlen(cpuid)))
		return true;
	/* Most x86 rows leave the stepping out. */
	return ppe_equal(row->arch, "x86") && last_dash &&
	       ppe_pattern_match(row->pattern, cpuid, last_dash - cpuid);
}

bool ppe_cpuid_is(const struct ppe_call *call, const char *pattern, const char *cpuid)
{
	const char *arch = ppe_arch_name(ppe_identity(call)->arch);

	return cpuid_matches(&(struct ppe_cpu_row){ arch ? arch : "", pattern, 0 }, cpuid);
}

static int model_in(const struct ppe_call *call, const char *arch, const char *cpuid)
{
	for (uint32_t i = 0; cpuid && i < call->machine->table->cpus.count; i++) {
		struct ppe_cpu_row row = ppe_table_cpu(call, i);

		if ((!arch || ppe_equal(row.arch, arch)) && cpuid_matches(&row, cpuid))
			return (int)row.model;
	}
	return -1;
}

static int model_for(const struct ppe_call *call, const char *cpuid)
{
	return model_in(call, ppe_arch_name(ppe_identity(call)->arch), cpuid);
}

static const void *find_models(const struct ppe_call *call, void *unused)
{
	const struct ppe_table *table = call->machine->table;
	struct models *models = PPE_NEW(call->arena, struct models);

	(void)unused;
	models->first_model = model_for(call, ppe_identity(call)->cpuid);
	models->has_model = PPE_NEW_ARRAY(call->arena, bool, table->models.count + 1);
	models->units = PPE_NEW_ARRAY(call->arena, struct unit, table->units.count);
	for (uint32_t i = 0; i < table->units.count; i++)
		models->units[i].number = i;
	models->has_model[PPE_SYSTEM_MODEL] = true;
	if (models->first_model >= 0)
		models->has_model[models->first_model] = true;
	if (ppe_identity(call)->arch == PPE_ARCH_ARM64) {
		const struct ppe_pmus *cores = ppe_core_pmus(call);

		for (size_t i = 0; i < cores->count; i++) {
			int model = ppe_pmu_model(call, cores->items[i]);

			models->has_model[model < 0 ? PPE_SYSTEM_MODEL : model] = true;
		}
	}
	return models;
}

static const struct models *models_of(const struct ppe_call *call)
{
	return ppe_cached(call, &call->machine->cache, find_models, NULL);
}

static const void *find_pmu_model(const struct ppe_call *call, void *pmu)
{
	int *model = PPE_NEW(call->arena, int);

	*model = ppe_identity(call)->arch == PPE_ARCH_ARM64 ?
			 model_for(call, ppe_pmu_cpuid(call, pmu)) :
			 models_of(call)->first_model;
	return model;
}

int ppe_pmu_model(const struct ppe_call *call, struct ppe_pmu *pmu)
{
	return *(const int *)ppe_cached(call, &pmu->cache, find_pmu_model, pmu);
}

bool ppe_machine_has_model(const struct ppe_call *call, uint32_t model)
{
	return model < call->machine->table->models.count && models_of(call)->has_model[model];
}

int ppe_machine_model(const struct ppe_call *call)
{
	return models_of(call)->first_model;
}

bool ppe_matches_only_family(const struct ppe_call *call)
{
	const char *cpuid = ppe_identity(call)->cpuid, *family = cpuid ? strchr(cpuid, '-') : NULL;
	const char *model = family ? strchr(family + 1, '-') : NULL;

	for (uint32_t i = 0; model && i < call->machine->table->cpus.count; i++) {
		struct ppe_cpu_row row = ppe_table_cpu(call, i);

		/* A model has eight bits, so only a pattern for every model takes this one. */
		if (cpuid_matches(&row, cpuid))
			return cpuid_matches(&row, ppe_sprintf(call->arena, "%.*s-FFF",
							       (int)(model - cpuid), cpuid));
	}
	return false;
}

/* A unit may have levels, each numbered: "hisi_sccl,l3c" stands for hisi_sccl3_l3c7. */
static bool matches_levels(const char *name, const char *levels)
{
	for (;;) {
		size_t length = strcspn(levels, ",");

		if (strncmp(name, levels, length) != 0)
			return false;
		name += length + strspn(name + length, "0123456789");
		name += *name == '_';
		/* The last level may have two numbers: hisi_sccl3_ddrc0_1. */
		if (!levels[length])
			return !name[strspn(name, "0123456789")];
		levels += length + 1;
	}
}

static void load_unit(const struct ppe_call *call, void *object)
{
	const struct ppe_pmus *all = &call->machine->pmus;
	struct unit *unit = object;
	const char *name = ppe_table_unit(call, unit->number);
	bool has_levels = strchr(name, ',');
	struct ppe_pmus found = { 0 };

	if (ppe_equal(name, "default_core")) {
		unit->pmus = *ppe_core_pmus(call);
		return;
	}
	for (size_t i = 0; i < all->count; i++) {
		struct ppe_pmu *pmu = all->items[i];

		if (has_levels ? matches_levels(pmu->name, name) :
				 ppe_is_instance_of(pmu->name, name))
			PPE_PUSH(call->arena, &found, pmu);
	}
	unit->pmus = found;
}

const struct ppe_pmus *ppe_unit_pmus(const struct ppe_call *call, uint32_t number)
{
	struct unit *unit;

	/* This throws if the number is out of range. */
	if (number >= call->machine->table->units.count)
		ppe_table_unit(call, number);
	unit = &models_of(call)->units[number];
	ppe_load(call, &unit->loaded, load_unit, unit);
	return &unit->pmus;
}

static int compare_to_pmu(const void *key, const void *item)
{
	size_t a = ((const struct ppe_pmu *)key)->index,
	       b = (*(struct ppe_pmu *const *)item)->index;

	return (a > b) - (a < b);
}

bool ppe_unit_covers(const struct ppe_call *call, uint32_t unit, const struct ppe_pmu *pmu)
{
	const struct ppe_pmus *pmus = ppe_unit_pmus(call, unit);

	return PPE_SEARCH(pmu, pmus, compare_to_pmu);
}

bool ppe_is_compatible(const struct ppe_call *call, struct ppe_pmu *pmu, const char *patterns)
{
	const char *identifier = ppe_pmu_identifier(call, pmu);

	for (; identifier && patterns; patterns = ppe_next_line(patterns))
		if (ppe_pattern_match(patterns, identifier, strlen(identifier)))
			return true;
	return false;
}

bool ppe_place_suits(const struct ppe_call *call, struct ppe_place place, struct ppe_pmu *pmu)
{
	if (place.model != PPE_SYSTEM_MODEL)
		return ppe_pmu_model(call, pmu) == (int)place.model;
	return ppe_is_compatible(call, pmu, ppe_table_compat(call, place.record));
}

uint32_t ppe_pmu_counter_count(const struct ppe_call *call, struct ppe_pmu *pmu)
{
	int model = ppe_pmu_model(call, pmu);
	uint32_t most = 0;

	for (uint32_t unit = 0; model >= 0 && unit < call->machine->table->units.count; unit++) {
		uint32_t count = ppe_table_counters(call, model, unit);

		if (count > most && ppe_unit_covers(call, unit, pmu))
			most = count;
	}
	return most;
}

/*
 * Arm's cores may share a model, which is then named for each in the order of its rows. So the
 * second row of neoverse-n2-v2 is neoverse-v2. NULL if the model is not one of those.
 */
static const char *core_of_row(const struct ppe_call *call, uint32_t index)
{
	const uint32_t model = ppe_table_cpu(call, index).model;
	char *cores = ppe_strdup(call->arena, ppe_table_model(call, model).name);
	const char *line = strsep(&cores, "-"), *found = NULL;

	for (uint32_t i = 0; i < call->machine->table->cpus.count; i++) {
		const char *core;

		if (ppe_table_cpu(call, i).model != model)
			continue;
		if (!(core = strsep(&cores, "-")))
			return NULL;
		found = i == index ? core : found;
	}
	return cores ? NULL : ppe_sprintf(call->arena, "%s-%s", line, found);
}

static bool is_row_of(const struct ppe_call *call, uint32_t index, const char *name)
{
	const struct ppe_cpu_row row = ppe_table_cpu(call, index);
	const char *core = ppe_equal(row.arch, "arm64") ? core_of_row(call, index) : NULL;

	return ppe_equal_nocase(ppe_table_model(call, row.model).name, name) ||
	       (core && ppe_equal_nocase(core, name));
}

const char *ppe_cpuid_of_model(const struct ppe_call *call, const char *name)
{
	for (uint32_t i = 0; i < call->machine->table->cpus.count; i++) {
		struct ppe_cpu_row row = ppe_table_cpu(call, i);
		const char *example;

		if (!is_row_of(call, i, name))
			continue;
		/* An earlier row may take some of this one's CPUs. */
		for (enum example kind = FIRST_OF_SETS; kind <= REPEATED_ONCE; kind++) {
			example = pattern_example(call->arena, row.pattern, kind);
			if (model_in(call, row.arch, example) == (int)row.model)
				return example;
		}
	}
	return NULL;
}

bool ppe_is_core_unit(const struct ppe_call *call, uint32_t unit)
{
	const char *name = ppe_table_unit(call, unit);

	return ppe_equal(name, "default_core") || ppe_after(name, "cpu");
}

/* Each slot of the table's index has a cell. Few are used, so they come a page at a time. */
enum { CELLS_PER_PAGE = 128 };

struct cell {
	atomic_bool loaded;
	struct ppe_vendor_event *event;
};

struct page {
	atomic_bool loaded;
	struct cell *cells;
};

struct wanted {
	struct cell *cell;
	uint32_t slot;
};

static const void *make_pages(const struct ppe_call *call, void *unused)
{
	(void)unused;
	return PPE_NEW_ARRAY(call->arena, struct page,
			     call->machine->table->index.count / CELLS_PER_PAGE + 1);
}

static void load_page(const struct ppe_call *call, void *object)
{
	struct page *page = object;

	page->cells = PPE_NEW_ARRAY(call->arena, struct cell, CELLS_PER_PAGE);
}

static void add_place(const struct ppe_call *call, struct ppe_vendor_event *event,
		      struct ppe_place place)
{
	const struct ppe_pmus *pmus = ppe_unit_pmus(call, place.unit);
	struct ppe_definition *definition = NULL;

	for (size_t i = 0; i < pmus->count; i++) {
		if (!ppe_place_suits(call, place, pmus->items[i]))
			continue;
		if (!definition) {
			definition = ppe_table_definition(call, event->name, place.record);
			/* Not finding its fields again on each call gains 8% in `make bench`. */
			definition->encoded =
				ppe_encode_definition(call, pmus->items[i], definition);
		}
		ppe_add_match(call, &event->matches,
			      (struct ppe_match){ pmus->items[i], definition });
	}
}

static void load_event(const struct ppe_call *call, void *object)
{
	const struct wanted *wanted = object;
	struct ppe_places places = ppe_table_places(call, wanted->slot);
	struct ppe_vendor_event *event = PPE_NEW(call->arena, struct ppe_vendor_event);

	event->name = places.name;
	for (uint32_t i = 0; i < places.count; i++) {
		struct ppe_place place = ppe_place_at(&places, i);

		if (ppe_machine_has_model(call, place.model))
			add_place(call, event, place);
	}
	wanted->cell->event = event->matches.count ? event : NULL;
}

struct ppe_vendor_event *ppe_vendor_event(const struct ppe_call *call, const char *name)
{
	struct wanted wanted = { .slot = ppe_table_slot(call, name) };
	struct page *page;

	if (wanted.slot == PPE_NO_SLOT)
		return NULL;
	page = (struct page *)ppe_cached(call, &call->machine->cache, make_pages, NULL) +
	       wanted.slot / CELLS_PER_PAGE;
	ppe_load(call, &page->loaded, load_page, page);
	wanted.cell = &page->cells[wanted.slot % CELLS_PER_PAGE];
	ppe_load(call, &wanted.cell->loaded, load_event, &wanted);
	return wanted.cell->event;
}

static void load_shadow(const struct ppe_call *call, void *object)
{
	struct ppe_vendor_event *event = object;

	for (size_t i = 0; i < event->matches.count && !event->shadowed; i++)
		event->shadowed = ppe_sysfs_event(call, event->matches.items[i].pmu, event->name);
}

bool ppe_is_shadowed(const struct ppe_call *call, struct ppe_vendor_event *event)
{
	ppe_load(call, &event->shadow_loaded, load_shadow, event);
	return event->shadowed;
}
