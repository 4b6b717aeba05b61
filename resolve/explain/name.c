#include "pmu/cores.h"
#include "pmu/cpuid.h"
#include "pmu/match.h"
#include "pmu/names.h"
#include "pmu/suggest.h"
#include "pmu/sysfs-events.h"
#include "pmu/table/model.h"
#include "resolve/explain/explain.h"
#include "resolve/resolve.h"
#include "resolve/terms.h"

#include <errno.h>

enum { MOST_MODELS_NAMED = 4, MOST_PMUS_OFFERED = 4 };

void ppe_explain_no_core(struct ppe_job *job, struct ppe_span span, const char *what)
{
	ppe_report_help(job->report,
			ppe_report(job->report, PPE_CODE_NO_CORE_PMU, span,
				   "'%s' needs a core PMU, and this machine has none",
				   ppe_clipped(job->call.arena, what)),
			"a virtual machine has one only if its hypervisor passes the PMU through; "
			"software events such as cpu-clock work without");
}

void ppe_help_with_table(struct ppe_job *job, struct ppe_finding *finding)
{
	const struct ppe_call *call = &job->call;

	if (!finding || call->machine->provider.list_events)
		return;
	if (!ppe_has_table(call))
		ppe_report_help(
			job->report, finding,
			"no vendor event table is loaded; tools/bootstrap.sh makes one, as does "
			"gen-events.py KERNEL_TREE -o TABLE for --events TABLE");
	else if (!ppe_identity(call)->cpuid)
		ppe_report_help(
			job->report, finding,
			"vendor events need the CPU's identity: add %s to the machine, or use --cpuid",
			ppe_identity(call)->missing);
	else if (ppe_machine_model(call) < 0)
		ppe_report_help(job->report, finding,
				"the vendor table has no events for this CPU, %s",
				ppe_clipped(call->arena, ppe_identity(call)->cpuid));
}

static const char *name_models(const struct ppe_call *call, const struct ppe_places *places)
{
	struct ppe_buffer list = { .arena = call->arena };
	uint32_t latest = UINT32_MAX;
	const char *vendor = "";
	size_t count = 0;

	for (uint32_t i = 0; i < places->count; i++) {
		uint32_t number = ppe_place_at(places, i).model;
		struct ppe_model model;

		if (number == latest || number == PPE_SYSTEM_MODEL)
			continue;
		latest = number;
		model = ppe_table_model(call, number);
		if (count++ >= MOST_MODELS_NAMED)
			continue;
		ppe_append_item(&list, ", ", ppe_equal(vendor, model.vendor) ? "" : model.vendor);
		ppe_appendf(&list, "%s%s", ppe_equal(vendor, model.vendor) ? "" : " ", model.name);
		vendor = model.vendor;
	}
	if (count > MOST_MODELS_NAMED)
		ppe_appendf(&list, " and %zu more", count - MOST_MODELS_NAMED);
	return ppe_buffer_text(&list);
}

bool ppe_explain_from_table(struct ppe_job *job, struct ppe_word name, struct ppe_finding **finding)
{
	const struct ppe_call *call = &job->call;
	struct ppe_places places = ppe_table_places(call, ppe_table_slot(call, name.text));
	const char *shown = ppe_clipped(call->arena, name.text);
	int model = places.count ? ppe_machine_model(call) : -1;

	*finding = NULL;
	for (uint32_t i = 0; i < places.count; i++) {
		struct ppe_place place = ppe_place_at(&places, i);
		const char *unit = ppe_table_unit(call, place.unit);

		if (!ppe_machine_has_model(call, place.model))
			continue;
		if (!ppe_core_pmus(call)->count &&
		    (ppe_equal(unit, "default_core") || ppe_after(unit, "cpu")))
			ppe_explain_no_core(job, name.span, name.text);
		else
			*finding = ppe_report(
				job->report, PPE_CODE_EVENT_NEEDS_PMU, name.span,
				ppe_unit_pmus(call, place.unit)->count ?
					"'%s' is for another version of the PMU %s" :
					"'%s' needs the PMU %s, which this machine does not show",
				shown, unit);
		return true;
	}
	if (!places.count)
		return false;
	if (!ppe_identity(call)->cpuid)
		*finding = ppe_report(
			job->report, PPE_CODE_EVENT_ON_OTHER_CPU, name.span,
			"'%s' is an event of %s, and this machine's CPU is unknown without %s",
			shown, name_models(call, &places), ppe_identity(call)->missing);
	else
		*finding = ppe_report(job->report, PPE_CODE_EVENT_ON_OTHER_CPU, name.span,
				      "'%s' exists only on other CPUs (%s); this one is %s", shown,
				      name_models(call, &places),
				      model < 0 ? ppe_identity(call)->cpuid :
						  ppe_table_model(call, model).name);
	ppe_help_with_table(job, *finding);
	return true;
}

static struct ppe_similar similar_events(struct ppe_job *job, const char *name)
{
	struct ppe_machine *machine = job->call.machine;
	struct ppe_similar search = ppe_similar_to(name);

	ppe_offer_generic_names(&job->call, &search);
	for (size_t i = 0; i < machine->pmus.count; i++) {
		struct ppe_pmu *pmu = machine->pmus.items[i];

		/* Instances share their events, but the cores of a family such as armv8_cortex do
		 * not. */
		if (pmu->first_of_family || !ppe_after(pmu->name, "uncore_"))
			ppe_offer_pmu_names(&job->call, pmu, &search);
	}
	return search;
}

static const char *unreadable_events(struct ppe_job *job)
{
	const struct ppe_pmus *pmus = &job->call.machine->pmus;

	for (size_t i = 0; i < pmus->count; i++) {
		struct ppe_pmu *pmu = pmus->items[i];

		ppe_sysfs_event_count(&job->call, pmu);
		if (pmu->events_error && pmu->events_error != ENOENT)
			return ppe_file_problem(
				job->call.arena, PPE_AREA_PMUS,
				ppe_path(job->call.arena, pmu->name, "events", NULL),
				pmu->events_error);
	}
	return NULL;
}

/* The kernel lists these in sysfs on the CPUs that have them, so no table knows them. */
static bool is_topdown_name(const char *name)
{
	return ppe_equal_nocase(name, "slots") || ppe_after_nocase(name, "topdown-");
}

static struct ppe_finding *report_unknown(struct ppe_job *job, struct ppe_word name)
{
	const char *shown = ppe_clipped(job->call.arena, name.text), *unreadable;
	struct ppe_finding *finding;
	uint64_t code;

	if (ppe_is_impossible_cache_event(name.text))
		return ppe_report(job->report, PPE_CODE_UNKNOWN_EVENT, name.span,
				  "'%s' is no cache event: that cache does not have that operation",
				  shown);
	if (ppe_parse_raw_code(name.text, &code) == PPE_NUMBER_TOO_BIG)
		return ppe_report(job->report, PPE_CODE_VALUE_TOO_WIDE, name.span,
				  "the raw code '%s' does not fit in 64 bits", shown);
	if (ppe_pmu_named(job->call.machine, name.text)) {
		finding = ppe_report(job->report, PPE_CODE_UNKNOWN_EVENT, name.span,
				     "'%s' is a PMU: its event or terms go between slashes", shown);
		if (ppe_after(name.text, "intel_") || ppe_after(name.text, "ibs_") ||
		    ppe_after(name.text, "arm_spe") || ppe_equal(name.text, "cs_etm"))
			ppe_report_fix(job->report, finding, ppe_span_at(name.span.end), "//",
				       NULL);
		return finding;
	}
	finding = ppe_report(job->report, PPE_CODE_UNKNOWN_EVENT, name.span,
			     "no event on this machine is called '%s'", shown);
	if (!finding)
		return NULL;
	if (ppe_is_digit(*name.text) && !ppe_parse_hex(name.text, &code))
		ppe_report_fix(job->report, finding, name.span,
			       ppe_sprintf(job->call.arena, "r%llx", (unsigned long long)code),
			       "the raw code");
	else if (strchr(name.text, ','))
		ppe_report_fix(job->report, finding, name.span, name.text, "without the quotes");
	else if (is_topdown_name(name.text))
		ppe_report_help(
			job->report, finding,
			"Intel cores have slots and four topdown metrics from Ice Lake on, and "
			"four more from Sapphire Rapids and Alder Lake; a hypervisor may hide them");
	else if ((unreadable = unreadable_events(job)))
		ppe_report_help(job->report, finding, "%s", unreadable);
	else
		ppe_help_with_table(job, finding);
	return finding;
}

void ppe_explain_unknown_name(struct ppe_job *job, struct ppe_word name)
{
	struct ppe_finding *finding;
	struct ppe_similar search;

	if (is_topdown_name(name.text) && !ppe_core_pmus(&job->call)->count) {
		ppe_explain_no_core(job, name.span, name.text);
		return;
	}
	if (!ppe_explain_from_table(job, name, &finding))
		finding = report_unknown(job, name);
	if (!finding)
		return;
	search = similar_events(job, name.text);
	ppe_report_similar(job->report, finding, name.span, &search);
}

static bool names_a_core_pmu(const char *name)
{
	static const char *const patterns[] = { "cpu",		"cpu_core",    "cpu_atom",
						"cpu_lowpower", "armv[789]_*", "apple_*_pmu",
						"cpum_cf" };

	for (size_t i = 0; i < PPE_COUNT(patterns); i++)
		if (ppe_glob_match(patterns[i], name))
			return true;
	return false;
}

static void explain_wrong_core(struct ppe_job *job, struct ppe_word name)
{
	const struct ppe_pmus *cores = ppe_core_pmus(&job->call);
	struct ppe_buffer names = { .arena = job->call.arena };
	struct ppe_finding *finding;

	if (!cores->count) {
		ppe_explain_no_core(job, name.span, name.text);
		return;
	}
	for (size_t i = 0; i < cores->count; i++)
		ppe_append_item(&names, i + 1 < cores->count ? ", " : " and ",
				cores->items[i]->name);
	finding = ppe_report(
		job->report, PPE_CODE_WRONG_CORE_PMU, name.span,
		cores->count > 1 ?
			"there is no PMU '%s': this machine is hybrid, with the core PMUs %s" :
			"there is no PMU '%s': this machine has one kind of core, whose PMU is %s",
		ppe_clipped(job->call.arena, name.text), names.data);
	for (size_t i = 0; i < cores->count; i++)
		ppe_report_fix(job->report, finding, name.span, cores->items[i]->name, NULL);
}

/* Near misses, and names that lack a vendor's prefix: l3 for amd_l3. */
static struct ppe_similar similar_pmus(struct ppe_job *job, const char *name)
{
	const struct ppe_pmus *pmus = &job->call.machine->pmus;
	const char *ending = ppe_sprintf(job->call.arena, "_%s", name);
	struct ppe_similar search = ppe_similar_to(name);
	const char *longer = NULL;

	for (size_t i = 0; i < pmus->count; i++) {
		const struct ppe_pmu *pmu = pmus->items[i];
		const char *family = pmu->first_of_family ? ppe_family_name(&job->call, pmu) : NULL;

		if (family) {
			ppe_similar_offer(&search, family);
			if (ppe_after(family, "uncore_"))
				ppe_similar_offer(&search, ppe_after(family, "uncore_"));
			if (!longer && ppe_ends_with(family, ending))
				longer = family;
		}
		ppe_similar_offer(&search, pmu->name);
	}
	if (longer) {
		search.best[0] = longer;
		search.count = 1;
	}
	return search;
}

static void explain_unknown_pmu(struct ppe_job *job, const struct ppe_written_event *written,
				const struct ppe_similar *search)
{
	struct ppe_word name = written->node->head;
	struct ppe_finding *finding = ppe_report(job->report, PPE_CODE_UNKNOWN_PMU, name.span,
						 "no PMU on this machine %s '%s'",
						 ppe_is_glob(name.text) ? "matches" : "is called",
						 ppe_clipped(job->call.arena, name.text));
	struct ppe_matches owners = { 0 };

	ppe_report_similar(job->report, finding, name.span, search);
	if (!finding || search->count)
		return;
	if (written->terms->config.count)
		ppe_find_everywhere(&job->call, written->terms->config.items[0].name.text, &owners);
	for (size_t i = 0; i < owners.count && i < MOST_PMUS_OFFERED; i++)
		ppe_report_fix(job->report, finding, name.span,
			       ppe_family_name(&job->call, owners.items[i].pmu), NULL);
	ppe_report_help(job->report, finding,
			"PMUs are the folders in /sys/bus/event_source/devices; "
			"one is absent if its driver is not loaded or a hypervisor hides it");
}

void ppe_explain_unknown_head(struct ppe_job *job, struct ppe_written_event *written)
{
	struct ppe_word name = written->node->head;
	struct ppe_similar pmus;

	/* The terms and modifiers may hold mistakes of their own. */
	ppe_read_terms_and_modifiers(job, written, written->node->tail->parts, NULL, false);
	if (!ppe_node_has_slashes(written->node)) {
		ppe_explain_unknown_name(job, name);
		return;
	}
	pmus = similar_pmus(job, name.text);
	if (names_a_core_pmu(name.text) && (!pmus.count || ppe_after(name.text, "cpu")))
		explain_wrong_core(job, name);
	else if (ppe_table_slot(&job->call, name.text) != PPE_NO_SLOT ||
		 (!pmus.count && similar_events(job, name.text).count))
		ppe_explain_unknown_name(job, name);
	else
		explain_unknown_pmu(job, written, &pmus);
}
