#include "resolve/explain/name.h"

#include "base/text.h"
#include "driver/registry.h"
#include "pmu/catalog.h"
#include "pmu/cores.h"
#include "pmu/instance.h"
#include "pmu/match.h"
#include "pmu/names.h"
#include "pmu/suggest.h"
#include "pmu/sysfs-events.h"
#include "resolve/bare-name.h"
#include "resolve/explain/absent.h"
#include "resolve/explain/foreign.h"
#include "resolve/explain/not-events.h"
#include "resolve/explain/table.h"
#include "resolve/tail.h"

#include <errno.h>

enum { MOST_PMUS_OFFERED = 4 };

static struct ppe_similar similar_events(struct ppe_job *job, struct ppe_similar search)
{
	const struct ppe_pmus *pmus = &job->call.machine->pmus;

	ppe_offer_generic_names(&job->call, &search);
	for (size_t i = 0; i < pmus->count; i++) {
		struct ppe_pmu *pmu = pmus->items[i];

		/* The instances of an uncore PMU share their events. */
		if (pmu->first_of_family || ppe_without_uncore(pmu->name) == pmu->name)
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

static struct ppe_diag *report_unknown(struct ppe_job *job, struct ppe_word name)
{
	const char *shown = ppe_clipped(job->call.arena, name.text), *help;
	struct ppe_pmu *pmu = ppe_pmu_named(job->call.machine, name.text);
	struct ppe_diag *diag;
	uint64_t code;

	if (ppe_is_impossible_cache_event(name.text))
		return ppe_report(job->report, PPE_CODE_UNKNOWN_EVENT, name.span,
				  "'%s' is no cache event: that cache does not have that operation",
				  shown);
	if (ppe_parse_raw_code(name.text, &code) == PPE_NUMBER_TOO_BIG)
		return ppe_report(job->report, PPE_CODE_VALUE_TOO_WIDE, name.span,
				  "the raw code '%s' does not fit in 64 bits", shown);
	if (pmu) {
		diag = ppe_report(job->report, PPE_CODE_UNKNOWN_EVENT, name.span,
				  "'%s' is a PMU: its event or terms go between slashes", shown);
		if (ppe_driver_of(&job->call, pmu)->capabilities & PPE_CAP_NO_EVENTS)
			ppe_report_fix(job->report, diag, ppe_span_at(name.span.end), "//", NULL);
		return diag;
	}
	diag = ppe_report(job->report, PPE_CODE_UNKNOWN_EVENT, name.span,
			  "no event on this machine is called '%s'", shown);
	if (!diag)
		return NULL;
	if (ppe_is_digit(*name.text) && !ppe_parse_hex(name.text, &code))
		ppe_report_fix(job->report, diag, name.span,
			       ppe_sprintf(job->call.arena, "r%llx", (unsigned long long)code),
			       "the raw code");
	else if (strchr(name.text, ','))
		ppe_report_fix(job->report, diag, name.span, name.text, "without the quotes");
	else if ((help = ppe_if_event_absent(name.text)) || (help = unreadable_events(job)))
		ppe_report_help(job->report, diag, "%s", help);
	else
		ppe_help_with_table(job->evlist, diag);
	return diag;
}

/* Other CPUs and other tools have a word more or less: INST_RETIRED, RAPL_ENERGY_PKG. */
static void offer_renamed(struct ppe_job *job, struct ppe_diag *diag, struct ppe_word name)
{
	struct ppe_similar search = similar_events(job, ppe_similar_but_for_a_word(name.text));

	for (size_t i = 0; i < search.count; i++) {
		struct ppe_matches owners = { 0 };
		const char *text = search.best[i];

		ppe_find_bare_name(&job->call, text, &owners);
		if (owners.count == 1 && owners.items[0].definition->source == PPE_SOURCE_SYSFS &&
		    job->text[name.span.end] != '/')
			text = ppe_sprintf(job->call.arena, "%s/%s/", owners.items[0].pmu->name,
					   text);
		ppe_report_fix(job->report, diag, name.span, text,
			       "this machine's event with nearly that name");
	}
}

static void explain_unknown_name(struct ppe_job *job, struct ppe_word name)
{
	struct ppe_diag *diag;
	struct ppe_similar search;

	if (ppe_if_event_absent(name.text) && !ppe_core_pmus(&job->call)->count) {
		ppe_explain_no_core(job, name.span, name.text);
		return;
	}
	search = similar_events(job, ppe_similar_to(name.text));
	/* An event whose name differs only in its separators is more likely to be meant. */
	if (!ppe_pmu_named(job->call.machine, name.text) && (!search.count || search.distance) &&
	    (ppe_explain_metric(job, name) ||
	     (!search.count && ppe_explain_perf_only(job, name, PPE_CODE_UNKNOWN_EVENT))))
		return;
	if (!ppe_explain_from_table(job, name, &diag))
		diag = report_unknown(job, name);
	if (diag && !diag->need)
		ppe_help_with_foreign_name(job, diag, name.text);
	ppe_report_similar(job->report, diag, name.span, &search);
	if (diag && !search.count)
		offer_renamed(job, diag, name);
}

static bool names_a_core_pmu(const char *name)
{
	const struct ppe_driver *driver = ppe_driver_for_name(name);

	return ppe_equal(name, "cpu") || (driver && driver->kind == PPE_PMU_CORE);
}

static void explain_wrong_core(struct ppe_job *job, struct ppe_word name)
{
	const struct ppe_pmus *cores = ppe_core_pmus(&job->call);
	struct ppe_buffer names = { .arena = job->call.arena };
	struct ppe_diag *diag;

	if (!cores->count) {
		ppe_explain_no_core(job, name.span, name.text);
		return;
	}
	for (size_t i = 0; i < cores->count; i++)
		ppe_append_item(&names, i + 1 < cores->count ? ", " : " and ",
				cores->items[i]->name);
	diag = ppe_report(
		job->report, PPE_CODE_WRONG_CORE_PMU, name.span,
		cores->count > 1 ?
			"there is no PMU '%s': this machine is hybrid, with the core PMUs %s" :
			"there is no PMU '%s': this machine has one kind of core, whose PMU is %s",
		ppe_clipped(job->call.arena, name.text), names.data);
	for (size_t i = 0; i < cores->count; i++)
		ppe_report_fix(job->report, diag, name.span, cores->items[i]->name, NULL);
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
			ppe_similar_offer(&search, ppe_without_uncore(family));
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
	struct ppe_diag *diag = ppe_report(job->report, PPE_CODE_UNKNOWN_PMU, name.span,
					   "no PMU on this machine %s '%s'",
					   ppe_is_glob(name.text) ? "matches" : "is called",
					   ppe_clipped(job->call.arena, name.text));
	struct ppe_matches owners = { 0 };

	ppe_report_similar(job->report, diag, name.span, search);
	if (!diag || search->count)
		return;
	if (written->terms->config.count)
		ppe_find_everywhere(&job->call, written->terms->config.items[0].name.text, &owners);
	for (size_t i = 0; i < owners.count && i < MOST_PMUS_OFFERED; i++)
		ppe_report_fix(job->report, diag, name.span,
			       ppe_family_name(&job->call, owners.items[i].pmu), NULL);
	ppe_help_with_absent_pmu(job, diag, name.text);
}

void ppe_explain_unknown_head(struct ppe_job *job, struct ppe_written_event *written)
{
	struct ppe_word name = written->node->head;
	struct ppe_similar pmus;

	/* The terms and modifiers may hold mistakes of their own. */
	ppe_read_tail(job, written, written->node->tail->parts, NULL, false);
	/* When errors are only counted, which one it is does not matter. */
	if (job->report->quiet) {
		ppe_report(job->report, PPE_CODE_UNKNOWN_EVENT, name.span, "unknown");
		return;
	}
	if (!ppe_node_has_slashes(written->node)) {
		explain_unknown_name(job, name);
		return;
	}
	pmus = similar_pmus(job, name.text);
	if (names_a_core_pmu(name.text) && (!pmus.count || ppe_after(name.text, "cpu")))
		explain_wrong_core(job, name);
	else if (ppe_table_slot(&job->call, name.text) != PPE_NO_SLOT ||
		 (!pmus.count && similar_events(job, ppe_similar_to(name.text)).count))
		explain_unknown_name(job, name);
	else if (!ppe_explain_perf_only(job, name, PPE_CODE_UNKNOWN_PMU))
		explain_unknown_pmu(job, written, &pmus);
}
