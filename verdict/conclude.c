/* The last stage: what the caller gets, once the groups are final. */
#include "verdict/verdict.h"

/*
 * A rejected string has no events, so its notes are dropped. Few diagnostics may come before a
 * limit.
 */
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

void ppe_promote_warnings(struct ppe_evlist *evlist)
{
	struct ppe_report *report = evlist->report;

	for (size_t i = 0; i < report->diags.count; i++) {
		struct ppe_diagnostic *diagnostic = &report->diags.items[i]->public;

		if (diagnostic->severity == PPE_WARNING) {
			diagnostic->severity = PPE_ERROR;
			report->errors++;
		}
	}
	/* An event's own verdict may be one that the report does not list. */
	for (size_t i = 0; i < evlist->events.count; i++)
		if (evlist->events.items[i]->verdict)
			evlist->events.items[i]->verdict->public.severity = PPE_ERROR;
}

void ppe_give_verdicts(struct ppe_evlist *evlist, const struct ppe_string *strings, size_t count)
{
	if (ppe_gives_events(evlist) && !(evlist->options.flags & PPE_NO_VERDICTS))
		ppe_add_verdicts(evlist);
	ppe_allow_for_partial_machine(evlist);
	if (!evlist->report->diags.count)
		return;
	if (!ppe_gives_events(evlist))
		drop_noise(evlist->report);
	ppe_report_sort(evlist->report);
	ppe_try_fixes(evlist, strings, count);
	if (evlist->options.flags & PPE_STRICT)
		ppe_promote_warnings(evlist);
	if (!ppe_gives_events(evlist))
		evlist->events.count = 0;
}
