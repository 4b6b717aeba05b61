/* Finds the rows of quantities.def that hold on a machine. */
#include "driver/quantities.h"

#include "base/text.h"
#include "pmu/table.h"

#define INTEL_L3 PPE_FAMILY_INTEL
#define INTEL_NO_L3 PPE_FAMILY_INTEL_WITHOUT_L3
#define INTEL (INTEL_L3 | INTEL_NO_L3)
#define ZEN PPE_FAMILY_ZEN
#define ARM PPE_FAMILY_ARM
#define APPLE PPE_FAMILY_APPLE
#define ANY (~0U)

#define QUANTITY(title, words, generic) { PPE_QUANTITY, ANY, title, NULL, words, generic },
#define ABOUT(families, name, caveat) { PPE_BY_EVENT, families, name, (caveat), NULL, NULL },
#define ABOUT_METRIC(families, name, caveat) { PPE_BY_METRIC, families, name, caveat, NULL, NULL },
#define EXACT(families, name) ABOUT(families, name, NULL)
#define EXACT_METRIC(families, name) ABOUT_METRIC(families, name, NULL)
#define ABSENT(families, reason) { PPE_NO_MEASURE, families, "", reason, NULL, NULL },

static const struct ppe_measure rows[] = {
#include "driver/quantities.def"
};

static const struct ppe_measure *const end = rows + PPE_COUNT(rows);

const struct ppe_measure *ppe_next_quantity(const struct ppe_measure *quantity)
{
	const struct ppe_measure *row = quantity ? quantity + 1 : rows;

	while (row < end && row->kind != PPE_QUANTITY)
		row++;
	return row < end ? row : NULL;
}

const struct ppe_measure *ppe_next_measure(const struct ppe_measure *measure)
{
	return measure + 1 < end && measure[1].kind != PPE_QUANTITY ? measure + 1 : NULL;
}

const struct ppe_measure *ppe_quantity_of(const struct ppe_measure *measure)
{
	while (measure->kind != PPE_QUANTITY)
		measure--;
	return measure;
}

const struct ppe_measure *ppe_quantity_asked_by(const char *generic)
{
	const struct ppe_measure *quantity = rows;

	while (quantity && ppe_place_in(quantity->generic, generic) < 0)
		quantity = ppe_next_quantity(quantity);
	return quantity;
}

/* An event may also stand in for a quantity that it measures less well. */
static bool is_better(const struct ppe_measure *row, const struct ppe_measure *best)
{
	return !best || (best->caveat && !row->caveat);
}

const struct ppe_measure *ppe_measure_named(const char *name, bool is_metric)
{
	const struct ppe_measure *best = NULL;

	for (const struct ppe_measure *row = rows; row < end; row++)
		if (row->kind == (is_metric ? PPE_BY_METRIC : PPE_BY_EVENT) &&
		    ppe_equal_nocase(row->name, name) && is_better(row, best))
			best = row;
	return best;
}

enum ppe_cpu_family ppe_family_of(const struct ppe_call *call, struct ppe_pmu *pmu)
{
	const struct ppe_driver *driver;

	if (!pmu || !ppe_pmu_is_core(call, pmu))
		pmu = ppe_default_core(call);
	driver = ppe_driver_of(call, pmu);
	return driver->family ? driver->family(call, pmu) : PPE_FAMILY_OTHER;
}

bool ppe_measure_applies(const struct ppe_call *call, const struct ppe_measure *measure)
{
	return measure->families & ppe_family_of(call, NULL);
}

struct ppe_matches ppe_events_of_measure(const struct ppe_call *call,
					 const struct ppe_measure *measure)
{
	const struct ppe_pmus *cores = ppe_core_pmus(call);
	const struct ppe_definition *generic;
	struct ppe_matches found = { 0 };

	if (measure->kind != PPE_BY_EVENT || !ppe_measure_applies(call, measure))
		return found;
	generic = ppe_generic_named(call->arena, measure->name);
	for (size_t i = 0; i < cores->count; i++) {
		const struct ppe_match match = {
			cores->items[i],
			generic ? generic : ppe_find_on_pmu(call, cores->items[i], measure->name)
		};

		if (match.definition && !(match.definition->flags & PPE_EVENT_DEPRECATED))
			PPE_PUSH(call->arena, &found, match);
	}
	if (!found.count && !generic)
		ppe_find_everywhere(call, measure->name, &found);
	if (found.count && found.items[0].definition->flags & PPE_EVENT_DEPRECATED)
		found.count = 0;
	return found;
}

const char *ppe_why_family_lacks(const struct ppe_call *call, const struct ppe_measure *quantity)
{
	for (const struct ppe_measure *row = quantity; (row = ppe_next_measure(row));)
		if (row->kind == PPE_NO_MEASURE && ppe_measure_applies(call, row))
			return row->caveat;
	return NULL;
}

const char *ppe_why_not_measured(const struct ppe_call *call, const struct ppe_measure *quantity)
{
	const char *absence = ppe_why_family_lacks(call, quantity);

	if (absence)
		return absence;
	if (!ppe_core_pmus(call)->count)
		return "this machine has no core PMU";
	if (!ppe_has_table(call))
		return "no vendor event table is loaded";
	return ppe_machine_model(call) < 0 ? "the vendor table has no events for this CPU" :
					     "no event or metric for it is known on this machine";
}

const char *ppe_caveat_for(const struct ppe_measure *measure, const char *generic)
{
	return measure->caveat && generic && strstr(generic, "-load") &&
			       ppe_equal(measure->caveat, ONLY_LOADS) ?
		       NULL :
		       measure->caveat;
}

struct encoded_row {
	struct ppe_measured measured;
	const struct ppe_encoded *encoded;
};

typedef PPE_VECTOR(struct encoded_row) encoded_rows;

/* This is a loader, so it must not ask the provider, as ppe_find_on_pmu() would. */
static const void *encode_rows(const struct ppe_call *call, void *pmu)
{
	const enum ppe_cpu_family family = ppe_family_of(call, pmu);
	encoded_rows *found = PPE_NEW(call->arena, encoded_rows);

	for (const struct ppe_measure *row = rows; row < end; row++) {
		struct encoded_row entry = { { row, NULL }, NULL };
		const struct ppe_definition **definition = &entry.measured.definition;
		struct ppe_sysfs_event *listed;

		if (row->kind != PPE_BY_EVENT || !(row->families & family) ||
		    ppe_generic_named(call->arena, row->name))
			continue;
		listed = ppe_sysfs_event(call, pmu, row->name);
		*definition = listed ? ppe_sysfs_definition(call, listed) :
				       ppe_find_in_table(call, pmu, row->name);
		if (*definition && (entry.encoded = ppe_encode_definition(call, pmu, *definition)))
			PPE_PUSH(call->arena, found, entry);
	}
	return found;
}

struct ppe_measured ppe_measured_by(const struct ppe_call *call, struct ppe_pmu *pmu,
				    const uint64_t words[PPE_CONFIG_WORDS], const char *generic)
{
	const encoded_rows *known = ppe_cached(call, &pmu->cache, encode_rows, pmu);
	const struct ppe_measure *asked = generic ? ppe_quantity_asked_by(generic) : NULL;
	struct ppe_measured best = { 0 };

	for (size_t i = 0; i < known->count; i++) {
		const struct ppe_measured *row = &known->items[i].measured;

		if (memcmp(known->items[i].encoded->config.words, words,
			   PPE_CONFIG_WORDS * sizeof(*words)) != 0)
			continue;
		if (ppe_quantity_of(row->measure) == asked)
			return *row;
		if (is_better(row->measure, best.measure))
			best = *row;
	}
	for (const struct ppe_measure *row = rows; generic && !best.measure && row < end; row++)
		if (row->kind == PPE_BY_EVENT && ppe_equal(row->name, generic) &&
		    row->families & ppe_family_of(call, pmu))
			best.measure = row;
	return best;
}
