/* Finds the PMU and the vendor event that another tool's names stand for. */
#include "resolve/foreign/foreign.h"

#include <inttypes.h>

#define INTEL(models) "GenuineIntel-6-", models
#define AMD(family, models) "AuthenticAMD-" #family "-", models
#define ARM(parts) "0x*", parts
#define POWER(versions) "0x00", versions

/* The patterns are globs, each of which follows the prefix. */
static const struct libpfm_pmu {
	const char *name, *prefix, *patterns;
	const char *core_type; /* on a hybrid CPU, which has one identity for both */
} pmus[] = {
	{ "intel", "GenuineIntel-", "*", NULL },
	{ "ix86arch", "GenuineIntel-", "*", NULL },
	{ "nhm", INTEL("1[AEF]"), NULL },
	{ "nhm_ex", INTEL("2E"), NULL },
	{ "wsm", INTEL("25"), NULL },
	{ "wsm_dp", INTEL("2[CF]"), NULL },
	{ "snb", INTEL("2A"), NULL },
	{ "snb_ep", INTEL("2D"), NULL },
	{ "ivb", INTEL("3A"), NULL },
	{ "ivb_ep", INTEL("3E"), NULL },
	{ "ivbep", INTEL("3E"), NULL },
	{ "hsw", INTEL("3C 4[56]"), NULL },
	{ "hsw_ep", INTEL("3F"), NULL },
	{ "hswep", INTEL("3F"), NULL },
	{ "bdw", INTEL("3D 47"), NULL },
	{ "bdw_ep", INTEL("4F 56"), NULL },
	{ "bdx", INTEL("4F 56"), NULL },
	{ "skl", INTEL("[4589]E A[56]"), NULL },
	{ "skx", INTEL("55"), NULL },
	{ "clx", INTEL("55"), NULL },
	{ "icl", INTEL("7[DE] 8[CD] A7"), NULL },
	{ "icx", INTEL("6[AC]"), NULL },
	{ "spr", INTEL("8F CF"), NULL },
	{ "emr", INTEL("CF"), NULL },
	{ "gnr", INTEL("A[DE]"), NULL },
	{ "adl_glc", INTEL("9[7A] B[7AF]"), "cpu_core" },
	{ "adl_grt", INTEL("9[7A] B[7AF]"), "cpu_atom" },
	{ "slm", INTEL("37 4[ACD] 5A"), NULL },
	{ "glm", INTEL("5[CF]"), NULL },
	{ "tmt", INTEL("86 9[6C]"), NULL },
	{ "knl", INTEL("57"), NULL },
	{ "knm", INTEL("85"), NULL },
	{ "amd64_fam17h", AMD(23, "*"), NULL },
	{ "amd64_fam17h_zen1", AMD(23, "? [12]?"), NULL },
	{ "amd64_fam17h_zen2", AMD(23, "[3-9A-F][0-9A-F]"), NULL },
	{ "amd64_fam19h_zen3", AMD(25, "? [2-5]?"), NULL },
	{ "amd64_fam19h_zen4", AMD(25, "[16-9A-F][0-9A-F]"), NULL },
	{ "amd64_fam1ah_zen5", AMD(26, "*"), NULL },
	{ "arm_ac53", ARM("41?fd03?"), NULL },
	{ "arm_ac57", ARM("41?fd07?"), NULL },
	{ "arm_ac72", ARM("41?fd08?"), NULL },
	{ "arm_n1", ARM("41?fd0c?"), NULL },
	{ "arm_n2", ARM("41?fd49?"), NULL },
	{ "arm_v1", ARM("41?fd40?"), NULL },
	{ "arm_v2", ARM("41?fd4f?"), NULL },
	{ "arm_a64fx", ARM("46?f001?"), NULL },
	{ "arm_kunpeng", ARM("48?fd01?"), NULL },
	{ "arm_thunderx2", ARM("42?f516? 43?f0af?"), NULL },
	{ "power8", POWER("4[bcd]????"), NULL },
	{ "power9", POWER("4e????"), NULL },
	{ "power10", POWER("80????"), NULL },
};

static const struct libpfm_pmu *pmu_named(const char *name)
{
	for (size_t i = 0; i < PPE_COUNT(pmus); i++)
		if (ppe_equal(pmus[i].name, name))
			return &pmus[i];
	return NULL;
}

static bool is_for(struct ppe_arena *arena, const struct libpfm_pmu *pmu, const char *cpuid)
{
	char *rest = ppe_strdup(arena, pmu->patterns), *model = ppe_strdup(arena, cpuid);
	char *stepping = model ? strrchr(model, '-') : NULL;

	if (stepping && stepping - model >= (ptrdiff_t)strlen(pmu->prefix))
		*stepping = '\0';
	while (model && rest)
		if (ppe_glob_match(ppe_sprintf(arena, "%s%s", pmu->prefix, strsep(&rest, " ")),
				   model))
			return true;
	return false;
}

/* Whether the machine has one of these CPUs, which have spaces between them: "skl clx". */
static bool is_libpfm_cpu(const struct ppe_call *call, const char *names)
{
	for (char *rest = ppe_strdup(call->arena, names); rest;)
		if (is_for(call->arena, pmu_named(strsep(&rest, " ")), ppe_identity(call)->cpuid))
			return true;
	return false;
}

/* "imc3" is uncore_imc_3. */
static struct ppe_pmu *uncore_box(const struct ppe_call *call, const char *box)
{
	size_t length = strlen(box);
	struct ppe_pmu *pmu;
	const char *kind;

	while (length && ppe_is_digit(box[length - 1]))
		length--;
	kind = ppe_strndup(call->arena, box, length);
	kind = ppe_equal(kind, "cbo") ? "cbox" : ppe_equal(kind, "ubo") ? "ubox" : kind;
	pmu = ppe_pmu_named(call->machine, ppe_sprintf(call->arena, "uncore_%s_%s", kind,
						       box[length] ? box + length : "0"));
	return pmu || box[length] ?
		       pmu :
		       ppe_pmu_named(call->machine, ppe_sprintf(call->arena, "uncore_%s", kind));
}

static bool find_core(const struct ppe_call *call, const struct libpfm_pmu *known,
		      struct ppe_pmu **pmu)
{
	const struct ppe_pmus *cores = ppe_core_pmus(call);
	size_t found = 0;

	if (cores->count < 2)
		return is_for(call->arena, known, ppe_identity(call)->cpuid);
	for (size_t i = 0; i < cores->count; i++)
		if (is_for(call->arena, known, ppe_pmu_cpuid(call, cores->items[i])) &&
		    (!known->core_type || ppe_equal(known->core_type, cores->items[i]->name)))
			*pmu = found++ ? NULL : cores->items[i];
	return found;
}

const char *ppe_find_libpfm_pmu(const struct ppe_call *call, const char *name, struct ppe_pmu **pmu)
{
	const char *cpuid = ppe_identity(call)->cpuid;
	const bool is_amd_l3 =
		ppe_equal(name, "amd64_fam19h_zen3_l3") || ppe_equal(name, "amd64_fam1ah_zen5_l3");
	const char *box = strstr(name, is_amd_l3 ? "_l3" : "_unc_");
	const struct libpfm_pmu *known =
		pmu_named(box ? ppe_strndup(call->arena, name, box - name) : name);
	const char *shown = ppe_clipped(call->arena, name);

	if (ppe_equal(name, "perf") || ppe_equal(name, "perf_raw") || ppe_equal(name, "rapl") ||
	    ppe_equal(name, "amd64_rapl"))
		return NULL;
	if (!known)
		return ppe_sprintf(call->arena, "'%s' is not known as a PMU of libpfm4", shown);
	if (!find_core(call, known, pmu))
		return ppe_sprintf(call->arena, "'%s::' is for another CPU than this, which is %s",
				   shown, cpuid ? ppe_clipped(call->arena, cpuid) : "unknown");
	if (box)
		*pmu = is_amd_l3 ? ppe_pmu_named(call->machine, "amd_l3") :
				   uncore_box(call, box + strlen("_unc_"));
	if (box && !*pmu)
		return ppe_sprintf(call->arena, "this machine has no PMU for '%s::'", shown);
	return NULL;
}

/* No event's name is longer or has more parts, and the search would take long. */
enum { MOST_MASKS = 40, MOST_UNDERSCORES = 10 };

typedef PPE_VECTOR(const struct ppe_dialect *) dialects;

struct search {
	const struct ppe_call *call;
	struct ppe_pmu *pmu;
	dialects dialects;
	struct ppe_foreign_event *found;
};

typedef PPE_VECTOR(const char *) words;

static const void *find_dialects(const struct ppe_call *call, void *unused)
{
	static const struct ppe_dialect *const vendors[] = { ppe_intel_dialects, ppe_amd_dialects };
	dialects *found = PPE_NEW(call->arena, dialects);

	(void)unused;
	for (size_t i = 0; i < PPE_COUNT(vendors); i++)
		for (const struct ppe_dialect *dialect = vendors[i]; dialect->cpus; dialect++)
			if (is_libpfm_cpu(call, dialect->cpus))
				PPE_PUSH(call->arena, found, dialect);
	return found;
}

static dialects dialects_of(const struct ppe_call *call)
{
	return *(const dialects *)ppe_cached(call, &call->machine->cache, find_dialects, NULL);
}

/* What the machine's dialects have for a word, in the list at this offset. */
static words renamings(const struct search *search, size_t list, const char *word)
{
	words found = { 0 };

	for (size_t i = 0; i < search->dialects.count; i++) {
		const struct ppe_renaming *row =
			*(const struct ppe_renaming *const *)((const char *)
								      search->dialects.items[i] +
							      list);

		for (; row && row->theirs; row++)
			if (ppe_equal(row->theirs, word))
				PPE_PUSH(search->call->arena, &found, row->ours);
	}
	return found;
}

#define RENAMINGS(search, list, word) renamings(search, offsetof(struct ppe_dialect, list), word)

static bool try_name(const struct search *search, const char *name)
{
	struct ppe_match own = { search->pmu, NULL };
	struct ppe_matches matches = { 0 };

	if (search->pmu)
		own.definition = ppe_find_on_pmu(search->call, search->pmu, name);
	else
		ppe_find_bare_name(search->call, name, &matches);
	if (!own.definition && !matches.count)
		return false;
	*search->found = (struct ppe_foreign_event){
		name, matches.count ? matches.items[0] : own, { 0 }, NULL
	};
	return true;
}

static bool try_row(const struct search *search, const char *row)
{
	char *terms = ppe_strdup(search->call->arena, row);

	if (row[strcspn(row, ",=")] == '=')
		*search->found = (struct ppe_foreign_event){ 0 };
	else if (!try_name(search, strsep(&terms, ",")))
		return false;
	if (terms)
		ppe_parse_settings(search->call->arena, terms, &search->found->terms);
	return true;
}

/* libpfm4 has underscores where a vendor's unit mask has up to two dots. */
static bool try_with_dots(const struct search *search, const char *event, const char *mask)
{
	char *name = ppe_sprintf(search->call->arena, "%s%s%s", event, *mask ? "." : "", mask);
	size_t underscores = 0;

	if (try_name(search, name))
		return true;
	for (const char *c = mask; *c; c++)
		underscores += *c == '_';
	if (underscores > MOST_UNDERSCORES)
		return false;
	for (char *first = name + strlen(event); (first = strchr(first, '_')); *first++ = '_') {
		*first = '.';
		if (try_name(search, name))
			return true;
		for (char *second = first; (second = strchr(second, '_')); *second++ = '_') {
			*second = '.';
			if (try_name(search, name))
				return true;
		}
	}
	return false;
}

static bool try_event(const struct search *search, const char *event, const char *mask)
{
	words rows = RENAMINGS(
		search, names,
		ppe_sprintf(search->call->arena, "%s%s%s", event, *mask ? "." : "", mask));
	words masks = RENAMINGS(search, masks, mask);

	for (size_t i = 0; i < rows.count; i++)
		if (try_row(search, rows.items[i]))
			return true;
	if (try_with_dots(search, event, mask))
		return true;
	for (size_t i = 0; i < masks.count; i++)
		if (try_with_dots(search, event, masks.items[i]))
			return true;
	return false;
}

static bool find_one(const struct search *search, const char *event, const char *mask)
{
	words events = RENAMINGS(search, events, event);

	if (try_event(search, event, mask))
		return true;
	for (size_t i = 0; i < events.count; i++)
		if (try_event(search, events.items[i], mask))
			return true;
	return false;
}

uint64_t ppe_setting_of(const struct ppe_definition *definition, const char *field)
{
	for (size_t i = 0; definition && i < definition->settings.count; i++)
		if (ppe_equal(definition->settings.items[i].name, field))
			return definition->settings.items[i].value;
	return 0;
}

static void add_term(const struct search *search, const char *name, uint64_t value)
{
	PPE_PUSH(search->call->arena, &search->found->terms,
		 ((struct ppe_setting){ name, value, false }));
}

/* One bit of a plain event's umask, or 0. */
static uint64_t combinable_bit(const struct ppe_foreign_event *event, uint64_t code)
{
	const struct ppe_definition *definition = event->like.definition;
	uint64_t umask = ppe_setting_of(definition, "umask");

	return umask && !(umask & (umask - 1)) && !event->terms.count &&
			       definition->settings.count == 2 &&
			       ppe_setting_of(definition, "event") == code ?
		       umask :
		       0;
}

/* These of AMD's number their unit masks, so that the sum of two is a third. */
static bool has_numbered_masks(const struct ppe_call *call, uint64_t code)
{
	return !is_libpfm_cpu(call, "intel") && code >= 0x0a && code <= 0x0d;
}

static bool combine_masks(const struct search *search, const struct ppe_foreign_spelling *spelling)
{
	uint64_t umask = 0, code = 0;

	for (size_t i = 0; i < spelling->masks.count; i++) {
		if (!find_one(search, spelling->event, spelling->masks.items[i]))
			return false;
		code = i ? code : ppe_setting_of(search->found->like.definition, "event");
		if (!combinable_bit(search->found, code) || has_numbered_masks(search->call, code))
			return false;
		umask |= combinable_bit(search->found, code);
	}
	add_term(search, "umask", umask);
	return true;
}

static int compare_to_name(const void *name, const void *item)
{
	return strcmp(name, (*(const struct ppe_definition *const *)item)->name);
}

static int compare_names(const void *left, const void *right)
{
	return compare_to_name((*(const struct ppe_definition *const *)left)->name, right);
}

static const void *list_core_events(const struct ppe_call *call, void *unused)
{
	const struct ppe_pmus *cores = ppe_core_pmus(call);
	ppe_definitions *all = PPE_NEW(call->arena, ppe_definitions);

	(void)unused;
	for (size_t i = 0; i < cores->count; i++)
		ppe_pmu_unprovided_events(call, cores->items[i], all);
	PPE_SORT(all, compare_names);
	return all;
}

ppe_definitions ppe_unit_masks_of(const struct ppe_call *call, const char *event)
{
	const ppe_definitions *all =
		ppe_cached(call, &call->machine->cache, list_core_events, NULL);
	const struct search search = { .call = call, .dialects = dialects_of(call) };
	words renamed = RENAMINGS(&search, events, event);
	const char *name = renamed.count ? renamed.items[0] : event;
	/* A slash is the character after a dot. */
	size_t first = PPE_LOWER_BOUND(ppe_sprintf(call->arena, "%s.", name), all, compare_to_name);
	size_t end = PPE_LOWER_BOUND(ppe_sprintf(call->arena, "%s/", name), all, compare_to_name);

	if (first >= end)
		return (ppe_definitions){ 0 };
	return (ppe_definitions){ all->items + first, end - first, 0 };
}

/* A number in place of a unit mask needs an event whose masks all have one code. */
static bool find_by_number(const struct search *search, const char *event, uint64_t umask)
{
	ppe_definitions masks = ppe_unit_masks_of(search->call, event);
	uint64_t code = masks.count ? ppe_setting_of(masks.items[0], "event") : 0;

	for (size_t i = 0; i < masks.count; i++)
		if (ppe_setting_of(masks.items[i], "event") != code)
			return false;
	if (!masks.count || ppe_core_pmus(search->call)->count > 1)
		return false;
	*search->found = (struct ppe_foreign_event){ 0 };
	add_term(search, "event", code);
	if (ppe_setting_of(masks.items[0], "offcore_rsp")) {
		add_term(search, "umask", ppe_setting_of(masks.items[0], "umask"));
		add_term(search, "offcore_rsp", umask);
	} else {
		add_term(search, "umask", umask);
	}
	return true;
}

static bool find_offcore(const struct search *search, const struct ppe_foreign_spelling *spelling)
{
	const char *register_number = ppe_after(spelling->event, "offcore_response_");
	uint64_t value = register_number &&
					 (ppe_equal(register_number, "0") ||
					  ppe_equal(register_number, "1")) &&
					 is_libpfm_cpu(search->call, "clx") ?
				 ppe_compose_offcore(spelling) :
				 0;

	return value &&
	       try_row(search, ppe_sprintf(search->call->arena,
					   "event=0xb7,umask=1,offcore_rsp=%#" PRIx64, value));
}

/* The second off-core register has an event code of its own, which the driver may change again. */
static void choose_offcore_register(const struct search *search, const char *event)
{
	enum { FIRST_CODE = 0xb7, SECOND_CODE = 0xbb };
	struct ppe_foreign_event *found = search->found;

	if (!ppe_equal(event, "offcore_response_1"))
		return;
	if (!found->name && found->terms.items[0].value == FIRST_CODE)
		found->terms.items[0].value = SECOND_CODE;
	else if (ppe_setting_of(found->like.definition, "event") == FIRST_CODE)
		add_term(search, "event", SECOND_CODE);
}

const char *ppe_dotted_name(struct ppe_arena *arena, const struct ppe_foreign_spelling *spelling)
{
	struct ppe_buffer name = { .arena = arena };

	ppe_append(&name, spelling->event);
	for (size_t i = 0; i < spelling->masks.count; i++)
		ppe_appendf(&name, ".%s", spelling->masks.items[i]);
	return ppe_buffer_text(&name);
}

static bool find_in_vendors_lists(const struct search *search,
				  const struct ppe_foreign_spelling *spelling, const char *dotted)
{
	size_t count = spelling->masks.count;
	const char *masks = dotted + strlen(spelling->event) + !!count;
	uint64_t number;

	if (find_offcore(search, spelling) || find_one(search, spelling->event, masks))
		return true;
	if (count == 1 && ppe_after(masks, "0x") && !ppe_parse_number(masks, &number))
		return find_by_number(search, spelling->event, number);
	return count > 1 && combine_masks(search, spelling);
}

bool ppe_find_foreign_event(const struct ppe_call *call,
			    const struct ppe_foreign_spelling *spelling, struct ppe_pmu *pmu,
			    struct ppe_foreign_event *found)
{
	struct search search = { .call = call, .pmu = pmu, .found = found };
	const char *dotted, *generic;
	words differences;
	uint64_t code;

	for (size_t i = 0; i < spelling->masks.count; i++)
		if (i == MOST_MASKS || !*spelling->masks.items[i])
			return false;
	dotted = ppe_dotted_name(call->arena, spelling);
	generic = ppe_name_for_perf_constant(call->arena, spelling);
	if (generic)
		return try_name(&search, generic);
	if (!spelling->pmu || !ppe_equal(spelling->pmu, "perf"))
		search.dialects = dialects_of(call);
	if (!find_in_vendors_lists(&search, spelling, dotted)) {
		*found = (struct ppe_foreign_event){ .name = dotted };
		return !ppe_parse_raw_code(dotted, &code);
	}
	choose_offcore_register(&search, spelling->event);
	differences = RENAMINGS(&search, differences, dotted);
	found->in_libpfm = differences.count ? differences.items[0] : NULL;
	return true;
}
