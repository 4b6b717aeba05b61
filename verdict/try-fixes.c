/*
 * Tries each offered fix, so that the stages can guess freely. In a long text a fix is tried on
 * the event or group around it alone, which keeps the work linear.
 */
#include "lib/result.h"

enum { SHORT_TEXT = 512 };

struct trial {
	struct ppe_result *result;
	const struct ppe_event_node *node; /* the first that does not end before the fix */
	struct ppe_buffer text;
	bool whole;
};

static void run_quietly(struct ppe_result *result, const void *unused)
{
	(void)unused;
	result->report.quiet = true;
	ppe_run_stages(result);
}

static size_t errors_with(struct trial *trial, struct ppe_span scope, const struct ppe_fix *fix)
{
	const struct ppe_job *job = &trial->result->job;
	struct ppe_options options = job->options;
	struct ppe_result *attempt;
	size_t errors;
	int status;

	trial->text.length = 0;
	ppe_append_bytes(&trial->text, job->text + scope.start, fix->start - scope.start);
	ppe_append(&trial->text, fix->text);
	ppe_append_bytes(&trial->text, job->text + fix->end, scope.end - fix->end);
	options.size = sizeof(options);
	options.text_length = trial->text.length;
	status = ppe_produce(job->call.machine, trial->text.data, &options, run_quietly, NULL,
			     &attempt, job->call.arena->trap->error);
	if (status < 0)
		ppe_reraise(job->call.arena->trap, -status);
	errors = attempt->report.errors;
	ppe_result_free(attempt);
	return errors;
}

static bool holds(struct ppe_span span, const struct ppe_fix *fix)
{
	return span.start <= fix->start && fix->end <= span.end;
}

static bool find_scope(struct trial *trial, const struct ppe_finding *finding,
		       const struct ppe_fix *fix, struct ppe_span *scope)
{
	const struct ppe_event_node *node = trial->node;

	*scope = (struct ppe_span){ 0, trial->result->text_length };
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

	if (trial->result->migrating && finding->code == PPE_CODE_PASTED_CHARACTER)
		return true;
	if (!find_scope(trial, finding, fix, &scope) || !holds(scope, fix))
		return false;
	after = errors_with(trial, scope, fix);
	if (!after)
		return true;
	/* Other mistakes may remain; this one must be gone. */
	before = trial->whole ? trial->result->report.errors : errors_with(trial, scope, &nothing);
	return finding->public.severity == PPE_ERROR ? after < before : after == before;
}

void ppe_verify_fixes(struct ppe_result *result)
{
	const struct ppe_report *report = &result->report;
	struct trial trial = { .result = result,
			       .node = result->tree,
			       .text.arena = &result->arena };

	for (size_t i = 0; i < report->findings.count; i++) {
		struct ppe_finding *finding = report->findings.items[i];
		struct ppe_fix_link **link = &finding->fixes;

		trial.whole = result->text_length <= SHORT_TEXT ||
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
