#include "verdict/try-fixes.h"

#include "group/rewrite.h"
#include "resolve/resolve.h"

enum { SHORT_TEXT = 512 };

struct trial {
	const struct ppe_job *job;
	const struct ppe_event_node *node; /* the first that does not end before the fix */
	struct ppe_buffer text;
	bool whole;
};

static void run_stages(void *job)
{
	ppe_resolve_text(job);
	ppe_rewrite_groups(job);
}

static size_t errors_with(struct trial *trial, struct ppe_span scope, const struct ppe_fix *fix)
{
	const struct ppe_job *job = trial->job;
	struct ppe_arena arena = { .trap = job->call.arena->trap };
	struct ppe_report report = { .arena = &arena, .quiet = true };
	struct ppe_job attempt = { .call = { job->call.machine, &arena },
				   .report = &report,
				   .options = job->options };
	int status;

	trial->text.length = 0;
	ppe_append_bytes(&trial->text, job->text + scope.start, fix->start - scope.start);
	ppe_append(&trial->text, fix->text);
	ppe_append_bytes(&trial->text, job->text + fix->end, scope.end - fix->end);
	attempt.text = trial->text.data;
	attempt.options.text_length = trial->text.length;
	status = ppe_arena_try(&arena, run_stages, &attempt);
	ppe_arena_release(&arena);
	if (status)
		ppe_reraise(job->call.arena->trap, -status);
	return report.errors;
}

static bool holds(struct ppe_span span, const struct ppe_fix *fix)
{
	return span.start <= fix->start && fix->end <= span.end;
}

static bool find_scope(struct trial *trial, const struct ppe_finding *finding,
		       const struct ppe_fix *fix, struct ppe_span *scope)
{
	const struct ppe_event_node *node = trial->node;

	*scope = (struct ppe_span){ 0, trial->job->options.text_length };
	if (trial->whole)
		return true;
	if (node && node->group && holds(node->group->span, fix) &&
	    (node->group->span.end - node->group->span.start <= SHORT_TEXT ||
	     finding->public.start == node->group->span.start))
		*scope = node->group->span;
	else if (node)
		*scope = node->span;
	return node && holds(*scope, fix);
}

static bool works(struct trial *trial, const struct ppe_finding *finding, const struct ppe_fix *fix)
{
	const struct ppe_fix nothing = { fix->start, fix->start, "", NULL, false };
	struct ppe_span scope;
	size_t after, before;

	if (!find_scope(trial, finding, fix, &scope) || !holds(scope, fix))
		return false;
	after = errors_with(trial, scope, fix);
	if (!after)
		return true;
	/* Other mistakes may remain; this one must be gone. */
	before = trial->whole ? trial->job->report->errors : errors_with(trial, scope, &nothing);
	return finding->public.severity == PPE_ERROR ? after < before : after == before;
}

void ppe_try_fixes(struct ppe_job *job)
{
	const struct ppe_report *report = job->report;
	struct trial trial = { .job = job, .node = job->tree, .text.arena = job->call.arena };

	for (size_t i = 0; i < report->findings.count; i++) {
		struct ppe_finding *finding = report->findings.items[i];
		struct ppe_fix_link **link = &finding->fixes;

		trial.whole = job->options.text_length <= SHORT_TEXT ||
			      (report->errors == 1 && finding->public.severity == PPE_ERROR);
		while (trial.node && trial.node->span.end <= finding->public.start)
			trial.node = trial.node->next;
		while (*link) {
			if (!report->stopped && works(&trial, finding, &(*link)->fix))
				link = &(*link)->next;
			else
				*link = (*link)->next;
		}
	}
}
