#include "verdict/try-fixes.h"

#include "base/text.h"
#include "group/rewrite.h"
#include "resolve/resolve.h"
#include "verdict/verdict.h"

/* A text is tried whole if it is this short, or if all its findings together come to this much. */
enum { SHORT_TEXT = 512, MOST_TRIED = 1 << 17 };

struct trial {
	const struct ppe_job *job;
	const struct ppe_event_node *node; /* the first that does not end before the fix */
	struct ppe_buffer text;
	const struct ppe_diag *diag;
	struct ppe_span string; /* the event string that the finding is in */
	bool whole;
	const char *almost_works; /* about the first fix that would resolve and then be refused */
};

/* What becomes of a text. */
struct outcome {
	size_t errors;
	uint32_t diags[PPE_CODE_COUNT], refusals[PPE_CODE_COUNT];
	const char *refusal; /* the message of the one at the fix, if that is for an error */
	bool counts_nothing; /* the event at the fix */
};

/*
 * Whether it says that the kernel refuses an event, or never counts it. Behind an error, the rest
 * of the text had no verdict, so a fix for one answers only for whether the event that it names
 * exists and can count.
 */
static bool is_refusal(const struct ppe_diag *diag, const struct ppe_diag *fixed)
{
	enum ppe_code code = diag->code;

	if (diag->public.severity != PPE_WARNING)
		return false;
	if (ppe_means_zero(code))
		return true;
	if (fixed->public.severity == PPE_ERROR)
		return code == PPE_CODE_GENERIC_UNMAPPED || code == PPE_CODE_NO_SUCH_COUNTER ||
		       code == PPE_CODE_CONFIG_REFUSED;
	return diag->public.error_number || code == PPE_CODE_WATCHDOG ||
	       code == PPE_CODE_NEVER_SCHEDULED;
}

struct tally {
	struct ppe_job attempt;
	const struct trial *trial;
	size_t offset; /* of the fix */
	struct outcome *outcome;
};

static void run_and_tally(void *argument)
{
	struct tally *tally = argument;
	struct ppe_job *job = &tally->attempt;
	const struct ppe_diag *fixed = tally->trial->diag, *refusal = NULL;
	struct outcome *outcome = tally->outcome;

	ppe_resolve_text(job);
	ppe_rewrite_groups(job);
	if (!job->report->stopped && !(job->options.flags & PPE_NO_VERDICTS))
		ppe_add_verdicts(job);
	outcome->errors = job->report->errors;
	for (size_t i = 0; i < job->report->diags.count; i++) {
		const struct ppe_diag *diag = job->report->diags.items[i];

		outcome->diags[diag->code]++;
		if (!is_refusal(diag, fixed))
			continue;
		outcome->refusals[diag->code]++;
		outcome->counts_nothing |= ppe_means_zero(diag->code) &&
					   diag->public.start <= tally->offset &&
					   tally->offset <= diag->public.end;
		refusal = !refusal || diag->public.start <= tally->offset ? diag : refusal;
	}
	if (refusal && fixed->public.severity == PPE_ERROR)
		outcome->refusal =
			ppe_strdup(tally->trial->job->call.arena, refusal->public.message);
}

/* `outcome` is zero to begin with. */
static void try_text(struct trial *trial, struct ppe_span scope, const struct ppe_fix *fix,
		     struct outcome *outcome)
{
	const struct ppe_job *job = trial->job;
	struct ppe_arena arena = { 0 };
	struct ppe_report report = { .arena = &arena, .quiet = true };
	struct tally tally = { .attempt = { .call = { job->call.machine, &arena },
					    .report = &report,
					    .options = job->options },
			       .trial = trial,
			       .offset = fix->start - scope.start,
			       .outcome = outcome };

	trial->text.length = 0;
	ppe_append_bytes(&trial->text, job->text + scope.start, fix->start - scope.start);
	ppe_append(&trial->text, fix->text);
	ppe_append_bytes(&trial->text, job->text + fix->end, scope.end - fix->end);
	tally.attempt.text = trial->text.data;
	tally.attempt.options.text_length = trial->text.length;
	/* Who may open an event has nothing to do with whether a fix for something else works. */
	if (trial->diag->code != PPE_CODE_PERMISSION)
		tally.attempt.options.flags |= PPE_NO_PERMISSION_VERDICTS;
	ppe_arena_borrow(job->call.arena, &arena, run_and_tally, &tally);
}

static bool is_affordable(const struct ppe_job *job, size_t length)
{
	return length <= SHORT_TEXT || length <= MOST_TRIED / job->report->diags.count;
}

static bool holds(struct ppe_span span, const struct ppe_fix *fix)
{
	return span.start <= fix->start && fix->end <= span.end;
}

static bool find_scope(struct trial *trial, const struct ppe_diag *diag, const struct ppe_fix *fix,
		       struct ppe_span *scope)
{
	const struct ppe_event_node *node = trial->node;

	*scope = trial->string;
	if (trial->whole)
		return true;
	if (node && node->group && holds(node->group->span, fix) &&
	    (is_affordable(trial->job, node->group->span.end - node->group->span.start) ||
	     diag->public.start == node->group->span.start))
		*scope = node->group->span;
	else if (node)
		*scope = node->span;
	return node && holds(*scope, fix);
}

static bool gains_refusal(const struct outcome *before, const struct outcome *after)
{
	for (int code = 0; code < PPE_CODE_COUNT; code++)
		if (after->refusals[code] > before->refusals[code])
			return true;
	return after->counts_nothing;
}

static bool works(struct trial *trial, const struct ppe_fix *fix)
{
	const struct ppe_fix nothing = { fix->start, fix->start, "", NULL, false };
	const struct ppe_diag *diag = trial->diag;
	struct ppe_arena *arena = trial->job->call.arena;
	struct outcome before = { 0 }, after = { 0 };
	struct ppe_span scope;

	if (!find_scope(trial, diag, fix, &scope) || !holds(scope, fix))
		return false;
	try_text(trial, scope, fix, &after);
	if (!after.errors && !after.diags[diag->code] && !gains_refusal(&before, &after))
		return true;
	/* Other mistakes may remain; this one must be gone. */
	try_text(trial, scope, &nothing, &before);
	if (diag->public.severity != PPE_ERROR)
		return after.errors <= before.errors && !gains_refusal(&before, &after) &&
		       after.diags[diag->code] < before.diags[diag->code];
	if (after.errors && after.errors >= before.errors)
		return false;
	if (!gains_refusal(&before, &after))
		return true;
	if (!trial->almost_works)
		trial->almost_works =
			ppe_sprintf(arena, "%s it would resolve, but %s",
				    *fix->text ? ppe_sprintf(arena, "with '%s'",
							     ppe_clipped(arena, fix->text)) :
						 "without this",
				    after.refusal);
	return false;
}

static void keep_working_fixes(struct trial *trial, struct ppe_diag *diag)
{
	struct ppe_report *report = trial->job->report;
	const char *help = diag->public.help;

	trial->diag = diag;
	trial->almost_works = NULL;
	for (struct ppe_fix_link **link = &diag->fixes; *link;) {
		if (!report->stopped && !((*link)->is_fallback && link != &diag->fixes) &&
		    works(trial, &(*link)->fix))
			link = &(*link)->next;
		else
			*link = (*link)->next;
	}
	if (trial->almost_works && !diag->fixes)
		ppe_report_help(report, diag, "%s%s%s", help ? help : "", help ? "; " : "",
				trial->almost_works);
}

/* Empty if it is about something else in a plan's text. */
static struct ppe_span string_of(const struct ppe_job *job, const struct ppe_diag *diag)
{
	if (!job->strings)
		return (struct ppe_span){ 0, job->options.text_length };
	for (size_t i = 0; i < job->strings->count; i++)
		if (job->strings->items[i].start <= diag->public.start &&
		    diag->public.end <= job->strings->items[i].end)
			return job->strings->items[i];
	return ppe_span_at(UINT32_MAX);
}

void ppe_try_fixes(struct ppe_job *job)
{
	const struct ppe_report *report = job->report;
	struct trial trial = { .job = job, .node = job->tree, .text.arena = job->call.arena };

	for (size_t i = 0; i < report->diags.count; i++) {
		struct ppe_diag *diag = report->diags.items[i];

		if (diag->has_tried_fixes)
			continue;
		trial.string = string_of(job, diag);
		trial.whole = is_affordable(job, trial.string.end - trial.string.start) ||
			      (report->errors == 1 && diag->public.severity == PPE_ERROR);
		while (trial.node && trial.node->span.end <= diag->public.start)
			trial.node = trial.node->next;
		keep_working_fixes(&trial, diag);
	}
}
