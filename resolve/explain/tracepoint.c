#include "resolve/explain/tracepoint.h"

#include "base/text.h"
#include "pmu/tracefs.h"

#include <errno.h>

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

void ppe_explain_tracepoint(struct ppe_job *job, const struct ppe_event_node *node)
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
