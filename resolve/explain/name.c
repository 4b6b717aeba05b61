/* Explains a name that is no event, PMU or tracepoint of the machine. */
#include "resolve/explain/explain.h"
#include "resolve/foreign/foreign.h"

#include <errno.h>

enum { MOST_MASKS_NAMED = 16 };

/* Returns false if the machine has no such event, with any unit mask. */
static bool help_with_masks(struct ppe_job *job, const char *event, const char **help)
{
	ppe_definitions masks = ppe_unit_masks_of(&job->call, event);
	struct ppe_buffer list = { .arena = job->call.arena };

	for (size_t i = 0; i < masks.count && i < MOST_MASKS_NAMED; i++)
		ppe_append_item(&list, ", ", strchr(masks.items[i]->name, '.') + 1);
	if (masks.count)
		*help = ppe_sprintf(list.arena, "the unit masks of %s are %s%s", event, list.data,
				    masks.count > MOST_MASKS_NAMED ? " and others" : "");
	return masks.count;
}

/* After a name that perf knows, a letter or two are more likely to be wrong modifiers. */
static bool is_more_than_a_slip(const struct ppe_event_node *node,
				const struct ppe_foreign_spelling *spelling, const char *dotted,
				bool head_known)
{
	return !head_known || spelling->has_word || !ppe_equal_nocase(dotted, node->head.text) ||
	       (spelling->terms.count && node->tail->parts->next);
}

/* Returns false, with nothing reported, if the event is not in another tool's syntax. */
static bool explain_foreign(struct ppe_job *job, const struct ppe_event_node *node, bool head_known)
{
	const struct ppe_translation out = ppe_translate(job, node);
	const struct ppe_foreign_spelling *spelling = &out.spelling;
	struct ppe_word name = { ppe_dotted_name(job->call.arena, spelling), node->span };
	bool is_wanted = job->evlist->options.flags & PPE_FOREIGN, has_masks = false;
	const char *help = "perf joins a unit mask with a dot, and puts the rest "
			   "between slashes: event.umask/cmask=1,inv=1/u";
	struct ppe_diag *diag;

	if (!out.has_event && !head_known && ppe_explain_from_table(job, name, &diag))
		return true;
	if (is_wanted && !out.has_event && !job->report->quiet)
		has_masks = help_with_masks(job, spelling->event, &help);
	if (!spelling->is_distinctive && !has_masks &&
	    !(out.has_event && is_more_than_a_slip(node, spelling, name.text, head_known)))
		return false;
	if (spelling->problem)
		diag = ppe_report(job->report, PPE_CODE_FOREIGN_SYNTAX, node->span,
				  "this is how libpfm4 or Intel's tools spell an event, but %s",
				  spelling->problem);
	else
		diag = ppe_report(job->report, PPE_CODE_FOREIGN_SYNTAX, node->span,
				  "this is how libpfm4 or Intel's tools spell an event%s",
				  out.has_event ?
					  "" :
					  ppe_sprintf(job->call.arena,
						      ", and this machine has no '%s'",
						      ppe_clipped(job->call.arena, name.text)));
	if (!is_wanted || has_masks)
		ppe_report_help(job->report, diag, "%s", help);
	if (!out.has_event && !has_masks)
		ppe_help_with_table(job->evlist, diag);
	return true;
}

/* For a bare name that is unknown even with PPE_FOREIGN. */
static void help_with_foreign_name(struct ppe_job *job, struct ppe_diag *diag, const char *name)
{
	const char *help = "it has no core PMU, and so none of the events of its CPU";

	if (diag && job->evlist->options.flags & PPE_FOREIGN &&
	    (!ppe_core_pmus(&job->call)->count ||
	     help_with_masks(job, ppe_lowercase(job->call.arena, name), &help)))
		ppe_report_help(job->report, diag, "%s", help);
}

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

/* A bare name of sysfs may be of several PMUs on another machine. */
static const char *with_its_pmu(struct ppe_job *job, struct ppe_word name, const char *text)
{
	struct ppe_matches owners = { 0 };

	ppe_find_bare_name(&job->call, text, &owners);
	if (owners.count == 1 && owners.items[0].definition->source == PPE_SOURCE_SYSFS &&
	    job->text[name.span.end] != '/')
		return ppe_sprintf(job->call.arena, "%s/%s/", owners.items[0].pmu->name, text);
	return text;
}

void ppe_offer_other_names(struct ppe_job *job, struct ppe_diag *diag, struct ppe_word name,
			   const struct ppe_pmu *owner, const struct ppe_similar *similar)
{
	const struct ppe_measure *wanted = ppe_measure_named(name.text, false);
	/* The name of a real event is no slip, and one that is spelt alike is another event. */
	const bool is_real = wanted || ppe_table_slot(&job->call, name.text) != PPE_NO_SLOT;
	struct ppe_buffer others = { .arena = job->call.arena };

	if (!diag || ppe_offer_equivalents(job->evlist, diag, name.span, owner, wanted))
		return;
	for (size_t i = 0; i < similar->count; i++) {
		const char *text = similar->best[i];

		if (!similar->distance)
			ppe_report_fix(job->report, diag, name.span, text, NULL);
		else if (is_real)
			ppe_append_item(&others, ", ", text);
		else if (similar->by_words)
			ppe_report_fix(job->report, diag, name.span, with_its_pmu(job, name, text),
				       "only the name is alike, so it may count something else");
		else
			ppe_report_fix(job->report, diag, name.span, text, "a similar spelling");
	}
	if (others.data)
		ppe_report_help(job->report, diag,
				"%s%sthese are only spelt alike, and may count something else: %s",
				diag->public.help ? diag->public.help : "",
				diag->public.help ? "; " : "", others.data);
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
		help_with_foreign_name(job, diag, name.text);
	/* Other CPUs and other tools have a word more or less: INST_RETIRED, RAPL_ENERGY_PKG. */
	if (diag && !search.count)
		search = similar_events(job, ppe_similar_but_for_a_word(name.text));
	ppe_offer_other_names(job, diag, name, NULL, &search);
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

/* Similar names, and names that lack a vendor's prefix: l3 for amd_l3. */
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
	/* A quiet report only counts errors, so the search for a better one is skipped. */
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

void ppe_explain_unreadable_tracefs(struct ppe_job *job, struct ppe_span span, const char *problem)
{
	ppe_report_help(job->report,
			ppe_report(job->report, PPE_CODE_TRACEFS_UNREADABLE, span,
				   "cannot look up tracepoints in tracefs: %s", problem),
			"run as root, or open tracefs to your group: "
			"mount -o remount,mode=750,gid=GID /sys/kernel/tracing");
}

static void suggest_in_system(struct ppe_job *job, struct ppe_diag *diag, struct ppe_span span,
			      struct ppe_trace_system *system, const char *name)
{
	struct ppe_similar search = ppe_similar_to(name);
	struct ppe_arena *arena = job->call.arena;
	const char *prefixed = ppe_sprintf(arena, "%s_%s", system->name, name);

	ppe_list_trace_system(&job->call, system);
	for (size_t i = 0; i < system->count; i++)
		ppe_similar_offer(&search, system->points[i].name);
	if (ppe_trace_point(system, prefixed) || ppe_is_glob(name)) {
		search.best[0] = ppe_is_glob(name) ? name : prefixed;
		search.count = 1;
	}
	for (size_t i = 0; i < search.count; i++)
		ppe_report_fix(job->report, diag, span,
			       ppe_sprintf(arena, "%s:%s", system->name, search.best[i]), NULL);
}

static void suggest(struct ppe_job *job, struct ppe_diag *diag, struct ppe_span span,
		    const char *system, const char *name)
{
	const struct ppe_tracefs *tracing = ppe_tracefs(&job->call);
	struct ppe_similar search = ppe_similar_to(system);
	ppe_definitions elsewhere = { 0 };

	for (size_t i = 0; i < tracing->count; i++)
		ppe_similar_offer(&search, tracing->systems[i].name);
	for (size_t i = 0; i < search.count; i++)
		suggest_in_system(job, diag, span, ppe_trace_system(&job->call, search.best[i]),
				  name);
	if (!diag->fixes && !ppe_is_glob(name))
		ppe_find_tracepoints(&job->call, "*", name, &elsewhere);
	for (size_t i = 0; i < elsewhere.count && i < PPE_MAX_SIMILAR; i++)
		ppe_report_fix(job->report, diag, span, elsewhere.items[i]->name, NULL);
}

static void explain_tracepoint(struct ppe_job *job, const struct ppe_event_node *node)
{
	const struct ppe_tracefs *tracing = ppe_tracefs(&job->call);
	struct ppe_word name = node->tail->parts->name;
	struct ppe_span span = ppe_span_join(node->head.span, name.span);
	struct ppe_trace_system *system = ppe_trace_system(&job->call, node->head.text);
	struct ppe_arena *arena = job->call.arena;
	const char *shown = ppe_clipped(arena, ppe_job_text(job, span));
	bool live = ppe_reader_is_live(&job->call.machine->reader);
	struct ppe_diag *diag;

	if (tracing->error == ENOENT) {
		diag = ppe_report(
			job->report, PPE_CODE_TRACEFS_MISSING, span,
			"cannot look up the tracepoint '%s': %s", shown,
			live ? "tracefs is not mounted" :
			       "this machine has no /sys/kernel/tracing/events, so tracefs "
			       "was not mounted or not captured");
		ppe_report_help(job->report, diag,
				"as root%s: mount -t tracefs nodev /sys/kernel/tracing",
				live ? "" : ", before capturing");
	} else if (tracing->error) {
		ppe_explain_unreadable_tracefs(
			job, span, ppe_file_problem(arena, PPE_AREA_TRACING, "", tracing->error));
	} else if (system && ppe_list_trace_system(&job->call, system)->error) {
		ppe_explain_unreadable_tracefs(
			job, span,
			ppe_file_problem(arena, PPE_AREA_TRACING, system->name, system->error));
	} else {
		if (system || ppe_is_glob(node->head.text))
			diag = ppe_report(job->report, PPE_CODE_UNKNOWN_TRACEPOINT, span,
					  "no tracepoint %s '%s'",
					  ppe_is_glob(shown) ? "matches" : "is called", shown);
		else
			diag = ppe_report(job->report, PPE_CODE_UNKNOWN_TRACEPOINT, span,
					  "no event or tracepoint subsystem is called '%s'",
					  ppe_clipped(arena, node->head.text));
		if (diag)
			suggest(job, diag, span, node->head.text, name.text);
	}
}

/* `cpu:cycles`, or `hw:cycles` with no PMU. */
static bool explain_lost_slashes(struct ppe_job *job, const struct ppe_event_node *node)
{
	struct ppe_word second = node->tail->parts->name;
	struct ppe_span span = ppe_span_join(node->head.span, second.span);
	struct ppe_pmu *pmu = ppe_pmu_named(job->call.machine, node->head.text);
	struct ppe_diag *diag;

	if (ppe_equal(node->head.text, "hw") && ppe_is_known_name(&job->call, second.text)) {
		diag = ppe_report(
			job->report, PPE_CODE_SYNTAX, span,
			"'hw:' belongs between a PMU's slashes; a bare name is generic already");
		ppe_report_fix(job->report, diag, span, second.text, NULL);
		return true;
	}
	if (!pmu || !ppe_find_on_pmu(&job->call, pmu, second.text))
		return false;
	diag = ppe_report(job->report, PPE_CODE_SYNTAX, span,
			  "a PMU's event goes between slashes, not after a colon");
	ppe_report_fix(job->report, diag, span,
		       ppe_sprintf(job->call.arena, "%s/%s/", pmu->name, second.text), NULL);
	return true;
}

void ppe_explain_colons(struct ppe_job *job, struct ppe_written_event *written)
{
	const struct ppe_event_node *node = written->node;
	const struct ppe_pair *first = node->tail->parts;
	bool is_system = ppe_trace_system(&job->call, node->head.text);
	bool head_known = ppe_is_known_name(&job->call, node->head.text);
	uint64_t address;

	if (explain_lost_slashes(job, node) ||
	    (!is_system && explain_foreign(job, node, head_known)))
		return;
	if (ppe_equal(node->head.text, "mem") && !is_system) {
		if (ppe_parse_hex(first->name.text, &address))
			ppe_report(
				job->report, PPE_CODE_BAD_BREAKPOINT, node->span,
				"a breakpoint needs a numeric address: mem:ADDRESS[/LENGTH][:rwx]");
		else
			ppe_read_number(job, "address", first->name, &address);
	} else if (head_known && !is_system) {
		size_t errors = job->report->errors;

		ppe_read_tail(job, written, first, NULL, false);
		if (job->report->errors == errors)
			explain_tracepoint(job, node);
	} else if (!is_system && ppe_looks_like_modifiers(first->name.text)) {
		ppe_explain_unknown_head(job, written);
	} else {
		explain_tracepoint(job, node);
	}
}
