#include "verdict/conclude.h"

#include "verdict/partial.h"
#include "verdict/try-fixes.h"
#include "verdict/verdict.h"

/* Notes tell what was done to events, and a rejected string gives none. A limit must stand out. */
static void drop_noise(struct ppe_report *report)
{
	enum { MOST_BEFORE_A_LIMIT = 20 };
	size_t kept = 0;

	for (size_t i = 0; i < report->diags.count; i++) {
		struct ppe_diag *diag = report->diags.items[i];

		if (diag->public.severity != PPE_NOTE &&
		    (!report->stopped || kept < MOST_BEFORE_A_LIMIT ||
		     diag->code == PPE_CODE_LIMIT))
			report->diags.items[kept++] = diag;
	}
	report->diags.count = kept;
}

void ppe_promote_warnings(struct ppe_job *job)
{
	struct ppe_report *report = job->report;

	for (size_t i = 0; i < report->diags.count; i++) {
		struct ppe_diagnostic *diagnostic = &report->diags.items[i]->public;

		if (diagnostic->severity == PPE_WARNING) {
			diagnostic->severity = PPE_ERROR;
			report->errors++;
		}
	}
	/* An event's own verdict need not be in the list. */
	for (size_t i = 0; i < job->events.count; i++)
		if (job->events.items[i]->verdict)
			job->events.items[i]->verdict->public.severity = PPE_ERROR;
}

bool ppe_gives_events(const struct ppe_job *job)
{
	return !job->report->stopped &&
	       (!job->report->errors || job->options.flags & PPE_KEEP_GOING);
}

void ppe_conclude(struct ppe_job *job)
{
	if (ppe_gives_events(job) && !(job->options.flags & PPE_NO_VERDICTS))
		ppe_add_verdicts(job);
	ppe_allow_for_partial_machine(job);
	if (!job->report->diags.count)
		return;
	if (!ppe_gives_events(job))
		drop_noise(job->report);
	ppe_report_sort(job->report);
	ppe_try_fixes(job);
	if (job->options.flags & PPE_STRICT)
		ppe_promote_warnings(job);
	if (!ppe_gives_events(job))
		job->events.count = 0;
}
