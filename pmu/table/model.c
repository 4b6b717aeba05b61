#include "pmu/table/model.h"

#include "base/text.h"

/* Bits 20-23 and 0-3 of a MIDR: variant and revision. */
#define MIDR_VERSION 0xf0000fULL

struct unit {
	atomic_bool loaded;
	uint32_t number;
	struct ppe_pmus pmus;
};

struct ppe_vendor {
	int first_model;
	bool *has_model;
	struct unit *units;
};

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

static int model_for(const struct ppe_call *call, const char *cpuid)
{
	const char *arch = ppe_arch_name(ppe_identity(call)->arch);

	for (uint32_t i = 0; cpuid && i < call->machine->table.cpus.count; i++) {
		struct ppe_cpu_row row = ppe_table_cpu(call, i);

		if ((!arch || ppe_equal(row.arch, arch)) && cpuid_matches(&row, cpuid))
			return (int)row.model;
	}
	return -1;
}

static void load_vendor(const struct ppe_call *call, void *unused)
{
	const struct ppe_table *table = &call->machine->table;
	struct ppe_vendor *vendor = PPE_NEW(call->arena, struct ppe_vendor);

	(void)unused;
	vendor->first_model = model_for(call, ppe_identity(call)->cpuid);
	vendor->has_model = PPE_NEW_ARRAY(call->arena, bool, table->models.count + 1);
	vendor->units = PPE_NEW_ARRAY(call->arena, struct unit, table->units.count);
	for (uint32_t i = 0; i < table->units.count; i++)
		vendor->units[i].number = i;
	vendor->has_model[PPE_SYSTEM_MODEL] = true;
	if (vendor->first_model >= 0)
		vendor->has_model[vendor->first_model] = true;
	if (ppe_identity(call)->arch == PPE_ARCH_ARM64) {
		const struct ppe_pmus *cores = ppe_core_pmus(call);

		for (size_t i = 0; i < cores->count; i++) {
			int model = ppe_pmu_model(call, cores->items[i]);

			vendor->has_model[model < 0 ? PPE_SYSTEM_MODEL : model] = true;
		}
	}
	call->machine->vendor = vendor;
}

static const struct ppe_vendor *vendor_of(const struct ppe_call *call)
{
	ppe_load(call, &call->machine->vendor_loaded, load_vendor, NULL);
	return call->machine->vendor;
}

static void load_model(const struct ppe_call *call, void *object)
{
	struct ppe_pmu *pmu = object;

	pmu->model = ppe_identity(call)->arch == PPE_ARCH_ARM64 ?
			     model_for(call, ppe_pmu_cpuid(call, pmu)) :
			     vendor_of(call)->first_model;
}

int ppe_pmu_model(const struct ppe_call *call, struct ppe_pmu *pmu)
{
	ppe_load(call, &pmu->model_loaded, load_model, pmu);
	return pmu->model;
}

bool ppe_machine_has_model(const struct ppe_call *call, uint32_t model)
{
	return model < call->machine->table.models.count && vendor_of(call)->has_model[model];
}

int ppe_machine_model(const struct ppe_call *call)
{
	return vendor_of(call)->first_model;
}

/* HiSilicon numbers each level: "hisi_sccl,l3c" stands for hisi_sccl3_l3c7. */
static bool matches_levels(const char *name, const char *levels)
{
	for (;;) {
		size_t length = strcspn(levels, ",");

		if (strncmp(name, levels, length) != 0)
			return false;
		name += length + strspn(name + length, "0123456789");
		name += *name == '_';
		if (!levels[length])
			return !*name;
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
	if (number >= call->machine->table.units.count)
		ppe_table_unit(call, number);
	unit = &vendor_of(call)->units[number];
	ppe_load(call, &unit->loaded, load_unit, unit);
	return &unit->pmus;
}

bool ppe_unit_covers(const struct ppe_call *call, uint32_t unit, const struct ppe_pmu *pmu)
{
	const struct ppe_pmus *pmus = ppe_unit_pmus(call, unit);
	size_t low = 0, high = pmus->count;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (pmus->items[middle]->index < pmu->index)
			low = middle + 1;
		else
			high = middle;
	}
	return low < pmus->count && pmus->items[low] == pmu;
}

bool ppe_place_suits(const struct ppe_call *call, struct ppe_place place, struct ppe_pmu *pmu)
{
	const char *identifier, *pattern;

	if (place.model != PPE_SYSTEM_MODEL)
		return ppe_pmu_model(call, pmu) == (int)place.model;
	identifier = ppe_pmu_identifier(call, pmu);
	pattern = identifier ? ppe_table_compat(call, place.record) : NULL;
	for (; pattern; pattern = ppe_next_line(pattern))
		if (ppe_pattern_match(pattern, identifier, strlen(identifier)))
			return true;
	return false;
}
