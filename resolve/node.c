#include "resolve/node.h"

#include "base/text.h"
#include "pmu/cores.h"
#include "pmu/match.h"
#include "resolve/bare-name.h"
#include "resolve/explain/colons.h"
#include "resolve/explain/meaning.h"
#include "resolve/explain/name.h"
#include "resolve/explain/unreadable.h"
#include "resolve/fan-out.h"
#include "resolve/numbers.h"
#include "resolve/tail.h"
#include "resolve/tracepoint.h"

/* As in perf, a filter may leave out the "cpu_" of cpu_atom. */
bool ppe_passes_filter(struct ppe_evlist *evlist, struct ppe_pmu *pmu)
{
	const char *filter = evlist->options.pmu_filter, *core_type = ppe_after(pmu->name, "cpu_");

	return ppe_pmu_matches(&evlist->call, pmu, filter) ||
	       (core_type && ppe_equal(core_type, filter));
}

void ppe_check_filter(struct ppe_evlist *evlist)
{
	const struct ppe_pmus *pmus = &evlist->call.machine->pmus,
			      *cores = ppe_core_pmus(&evlist->call);
	struct ppe_buffer names = { .arena = evlist->call.arena };
	struct ppe_diag *diag;

	for (size_t i = 0; i < pmus->count; i++)
		if (ppe_passes_filter(evlist, pmus->items[i]))
			return;
	diag = ppe_report(evlist->report, PPE_CODE_UNKNOWN_FILTER, ppe_span_at(0),
			  "the PMU filter '%s' matches no PMU of this machine",
			  ppe_clipped(names.arena, evlist->options.pmu_filter));
	for (size_t i = 0; i < cores->count; i++)
		ppe_append_item(&names, ", ", cores->items[i]->name);
	if (names.data)
		ppe_report_help(evlist->report, diag, "its core PMUs are %s", names.data);
}

/* Returns false if the filter leaves nothing, which is reported. */
static bool apply_filter(struct ppe_job *job, const struct ppe_written_event *written,
			 struct ppe_matches *matches)
{
	const char *filter = job->evlist->options.pmu_filter;
	size_t kept = 0;

	for (size_t i = 0; i < matches->count; i++) {
		struct ppe_pmu *pmu = matches->items[i].pmu;

		if (pmu->origin != PPE_FROM_SYSFS || ppe_passes_filter(job->evlist, pmu) ||
		    (job->evlist->options.flags & PPE_FILTER_CORE_ONLY &&
		     !ppe_pmu_is_core(&job->call, pmu)))
			matches->items[kept++] = matches->items[i];
	}
	if (!kept)
		ppe_report(job->report, PPE_CODE_FILTERED_OUT, written->node->head.span,
			   "'%s' is on %s, which the PMU filter '%s' leaves out",
			   ppe_clipped(job->call.arena, written->node->head.text),
			   ppe_family_name(&job->call, matches->items[0].pmu), filter);
	matches->count = kept;
	return kept;
}

static void resolve_matches(struct ppe_job *job, struct ppe_written_event *written,
			    struct ppe_matches *matches, bool wildcard)
{
	struct ppe_pmu *owner =
		matches->items[0].definition == &ppe_by_terms ? matches->items[0].pmu : NULL;
	bool ok = ppe_read_tail(job, written, written->node->tail->parts, owner, false);
	size_t count = job->evlist->events.count;

	if (wildcard && job->evlist->options.pmu_filter && !apply_filter(job, written, matches))
		return;
	/* Even after a mistake, the other terms may hold more. */
	ppe_fan_out(job, written, matches, wildcard ? PPE_EVENT_WILDCARD : 0);
	if (!ok)
		job->evlist->events.count = count;
	if (wildcard && !owner && job->evlist->events.count > count) {
		ppe_warn_of_unsearched_pmus(job, count);
		ppe_remark_on_core_types(job, count);
	}
}

/* Returns false if the head is no event's name and no raw code. */
static bool resolve_name(struct ppe_job *job, struct ppe_written_event *written)
{
	const char *name = written->node->head.text;
	struct ppe_matches matches = { 0 };
	uint64_t code;

	ppe_find_bare_name(&job->call, name, &matches);
	if (matches.count) {
		struct ppe_pmu *first = matches.items[0].pmu;

		resolve_matches(job, written, &matches,
				first != job->call.machine->software &&
					first != job->call.machine->tool);
		return true;
	}
	if (ppe_parse_raw_code(name, &code))
		return false;
	ppe_resolve_raw(job, written, code);
	return true;
}

/* Returns false if the head is no PMU's name. */
static bool resolve_pmu(struct ppe_job *job, struct ppe_written_event *written)
{
	struct ppe_matches matches = { 0 };
	struct ppe_pmus pmus = { 0 };
	bool pattern = ppe_match_pmus(&job->call, written->node->head.text, &pmus);

	for (size_t i = 0; i < pmus.count; i++)
		PPE_PUSH(job->call.arena, &matches,
			 ((struct ppe_match){ pmus.items[i], &ppe_by_terms }));
	if (matches.count)
		resolve_matches(job, written, &matches, pattern);
	return matches.count;
}

/* `a:b` is an event with modifiers if there is such an event, and else a tracepoint. */
static void resolve_with_parts(struct ppe_job *job, struct ppe_written_event *written)
{
	const struct ppe_event_node *node = written->node;
	const struct ppe_pair *first = node->tail->parts;
	uint64_t number;

	if (ppe_is_digit(*first->name.text) &&
	    ppe_parse_number(node->head.text, &number) != PPE_NOT_A_NUMBER) {
		ppe_resolve_numeric(job, written);
		return;
	}
	if (ppe_parts_may_be_modifiers(node) && resolve_name(job, written))
		return;
	if (!ppe_resolve_tracepoint(job, written))
		ppe_explain_colons(job, written);
}

void ppe_resolve_node(struct ppe_job *job, const struct ppe_event_node *node)
{
	struct ppe_written_event *written = ppe_job_new_written(job, node);
	size_t count = job->evlist->events.count, errors = job->report->errors;

	if (node->is_breakpoint)
		ppe_resolve_breakpoint(job, written);
	else if (node->tail->parts)
		resolve_with_parts(job, written);
	else if (!(ppe_node_has_slashes(node) && resolve_pmu(job, written)) &&
		 !resolve_name(job, written))
		ppe_explain_unknown_head(job, written);
	if (job->report->errors != errors)
		job->evlist->events.count = count;
}
