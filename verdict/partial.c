/* Keeps what a paste lacks from being taken for something that the machine lacks. */
#include "verdict/verdict.h"

#define INCOMPLETE "the paste or capture is incomplete"

static bool may_hide_core_pmu(const struct ppe_call *call)
{
	const struct ppe_pmus *pmus = &call->machine->pmus;

	/*
	 * A PMU of a core driver counts as a core PMU only by its `cpus` file, which a paste may
	 * lack.
	 */
	for (size_t i = 0; !ppe_reader_is_live(&call->machine->reader) && i < pmus->count; i++) {
		const struct ppe_driver *driver = ppe_driver_for_name(pmus->items[i]->name);

		if (driver && driver->kind == PPE_PMU_CORE &&
		    !ppe_pmu_is_core(call, pmus->items[i]))
			return true;
	}
	return ppe_is_partial(call);
}

bool ppe_rests_on_partial_paste(const struct ppe_call *call, const struct ppe_refusal *refusal)
{
	if (refusal->cause == PPE_CAUSE_NO_CORE_PMU)
		return may_hide_core_pmu(call);
	return refusal->code == PPE_CODE_NO_PMU && !ppe_pmu_exists(refusal->pmu) &&
	       ppe_is_partial(call);
}

void ppe_warn_of_partial_paste(struct ppe_evlist *evlist, const struct ppe_event *event)
{
	struct ppe_diag *diag = ppe_report_event(
		evlist, PPE_CODE_PARTIAL_MACHINE, event,
		INCOMPLETE ": it does not show which PMU counts '%s', so the attr may be wrong",
		ppe_event_shown(evlist, event));

	if (diag)
		diag->need = PPE_NEEDS_WHOLE_MACHINE;
}

/* A machine whose core PMU is called cpu has no other. */
static void note_other_pmus(struct ppe_evlist *evlist)
{
	struct ppe_diag *note;

	for (size_t i = 0; i < evlist->events.count; i++) {
		const struct ppe_event *event = evlist->events.items[i];

		if (event->flags & PPE_EVENT_WILDCARD && !ppe_equal(event->pmu->name, "cpu")) {
			ppe_report_verdict(
				evlist->report, PPE_CODE_PARTIAL_MACHINE, ppe_event_span(event), 0,
				true, NULL,
				INCOMPLETE ", so this may be for more PMUs than it shows", &note);
			note->need = PPE_NEEDS_WHOLE_MACHINE;
			return;
		}
	}
}

static bool is_about_something_missing(enum ppe_code code)
{
	static const enum ppe_code codes[] = {
		PPE_CODE_UNKNOWN_EVENT,	     PPE_CODE_UNKNOWN_PMU,	  PPE_CODE_UNKNOWN_TERM,
		PPE_CODE_GENERIC_NOT_ON_PMU, PPE_CODE_EVENT_ON_OTHER_CPU, PPE_CODE_EVENT_NEEDS_PMU,
		PPE_CODE_EVENT_NEEDS_FIELD,  PPE_CODE_WRONG_CORE_PMU,	  PPE_CODE_BAD_MACHINE_FILE,
		PPE_CODE_UNKNOWN_TRACEPOINT, PPE_CODE_TRACEFS_MISSING,	  PPE_CODE_GENERIC_UNMAPPED,
		PPE_CODE_NO_SUCH_COUNTER,
	};

	for (size_t i = 0; i < PPE_COUNT(codes); i++)
		if (codes[i] == code)
			return true;
	return false;
}

void ppe_allow_for_partial_machine(struct ppe_evlist *evlist)
{
	bool is_partial = ppe_is_partial(&evlist->call);

	for (size_t i = 0; i < evlist->report->diags.count; i++) {
		struct ppe_diag *diag = evlist->report->diags.items[i];
		const char *help = diag->public.help;

		if ((diag->code == PPE_CODE_NO_CORE_PMU || diag->code == PPE_CODE_NOT_A_CORE_PMU) &&
		    may_hide_core_pmu(&evlist->call)) {
			diag->public.message = "this needs a core PMU, and " INCOMPLETE
					       ": it does not show which those are";
			diag->public.help = NULL;
			diag->need = PPE_NEEDS_WHOLE_MACHINE;
		} else if (is_partial && is_about_something_missing(diag->code) &&
			   diag->need != PPE_NEEDS_TABLE) {
			ppe_report_help(evlist->report, diag,
					"%s%s" INCOMPLETE ", so the machine may have this",
					help ? help : "", help ? "; " : "");
			diag->need = PPE_NEEDS_WHOLE_MACHINE;
		}
	}
	if (is_partial)
		note_other_pmus(evlist);
}
