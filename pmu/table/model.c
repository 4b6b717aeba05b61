#include "pmu/table/model.h"

#include "base/text.h"
#include "pmu/cores.h"
#include "pmu/cpuid.h"
#include "pmu/instance.h"
#include "pmu/table/pattern.h"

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

	/* This raises if the number is out of range. */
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

const char *ppe_cpuid_of_model(const struct ppe_call *call, const char *name)
{
	for (uint32_t i = 0; i < call->machine->table->cpus.count; i++) {
		struct ppe_cpu_row row = ppe_table_cpu(call, i);
		const char *example;

		if (!ppe_equal_nocase(ppe_table_model(call, row.model).name, name))
			continue;
		/* An earlier row may take some of this one's CPUs. */
		for (int last = 0; last < 2; last++) {
			example = ppe_pattern_example(call->arena, row.pattern, last);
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
