/* Words the simulation's answers, with fixes. */
#ifndef PPE_VERDICT_VERDICT_H
#define PPE_VERDICT_VERDICT_H

#include "driver/core/simulate.h"
#include "group/group.h"

/* ---- partial.c ---- */

/* Whether the refusal is for want of a PMU that the machine may have, and its paste leave out. */
bool ppe_rests_on_partial_paste(const struct ppe_call *call, const struct ppe_refusal *refusal);
/* Reported in place of such a refusal. */
void ppe_warn_of_partial_paste(struct ppe_evlist *evlist, const struct ppe_event *event);
/*
 * Rewords the diagnostics that say that something is missing, if it may only be missing from a
 * paste.
 */
void ppe_allow_for_partial_machine(struct ppe_evlist *evlist);

/* ---- remedy.c ---- */

/* Offers the edit of the event's text that the driver's remedy comes to. */
void ppe_offer_remedy(struct ppe_evlist *evlist, struct ppe_diag *diag,
		      const struct ppe_event *event, struct ppe_remedy remedy);
/* For a raw code that names no PMU: the same code on each core PMU that may have it. */
void ppe_offer_core_pmus(struct ppe_evlist *evlist, struct ppe_diag *diag,
			 const struct ppe_event *event);

/* For an error with a schedule failure: offers another order, or smaller groups, for its braces. */
void ppe_offer_regrouping(struct ppe_evlist *evlist, const struct ppe_simulation *sim,
			  struct ppe_diag *diag, struct ppe_group group,
			  const struct ppe_open_error *open_error);

/* ---- wording.c ---- */

/* Empty if it takes none, or none is known. */
const char *ppe_word_allowed_counters(const struct ppe_call *call, const struct ppe_event *event);

const char *ppe_word_open_error(struct ppe_evlist *evlist, struct ppe_group group,
				const struct ppe_open_error *open_error);
/* Reports the error, and gives its event the verdict. Returns the diagnostic if it is new. */
struct ppe_diag *ppe_state_open_error(struct ppe_evlist *evlist, struct ppe_group group,
				      const struct ppe_open_error *open_error);
/* The same for an event of a string, with the fixes for that. */
struct ppe_diag *ppe_report_open_error(struct ppe_evlist *evlist, const struct ppe_simulation *sim,
				       struct ppe_group group,
				       const struct ppe_open_error *open_error);

/* ---- failed-open.c ---- */

struct ppe_explanation {
	struct ppe_open_error cause; /* has no `refusal` if none gives the errno */
	/* The rest is for a failure that has no cause. */
	const char *instead; /* what the simulation is certain of, or NULL */
	const char *usual;   /* what the errno tends to mean, or NULL */
	const char *fix;     /* for that, or NULL */
	bool is_only_cause;  /* it means nothing else */
};

/* The last of `group` failed with `error`. `errors` are the simulation's, for that group. */
struct ppe_explanation ppe_explain_failed_open(struct ppe_evlist *evlist, struct ppe_group group,
					       struct ppe_open_errors errors, int error);

/* ---- assumed.c ---- */

/* Reports how many general counters the PMU has, with the source of that. */
void ppe_state_counters(struct ppe_evlist *evlist, struct ppe_pmu *pmu);
/* Reports the facts behind the simulation's assumptions, for a group of this PMU. */
void ppe_state_assumptions(struct ppe_evlist *evlist, struct ppe_pmu *pmu,
			   unsigned int assumptions);
/* For an answer that shows every PMU's files, if the machine is from the catalogue. */
void ppe_assume_pmus_of_entry(struct ppe_evlist *evlist);
/* Reports what else the finished answer assumes. */
void ppe_list_assumed(struct ppe_evlist *evlist);
/* For PPE_LIST_FACTS. */
void ppe_list_facts(struct ppe_evlist *evlist);

/* ---- verdict.c ---- */

/* As the evlist's options say. */
struct ppe_target ppe_target_of(const struct ppe_evlist *evlist);
/* Predicts which of an evlist's events the kernel refuses or never counts. */
void ppe_add_verdicts(struct ppe_evlist *evlist, struct ppe_target target);
/* False if the kernel is certain to refuse the event by itself, both to count and to sample. */
bool ppe_can_open(struct ppe_evlist *evlist, const struct ppe_event *event);
/* No driver can give this warning: the attr of `r1` is also that of one core PMU's own event. */
void ppe_warn_of_one_core_type(struct ppe_evlist *evlist, const struct ppe_event *event);

/* ---- outcome.c ---- */

/* These two are by event, for one that has its verdicts. Only `share` and `counter` are set. */
struct ppe_placement *ppe_find_shares(struct ppe_evlist *evlist);
enum ppe_outcome *ppe_find_outcomes(const struct ppe_evlist *evlist,
				    const struct ppe_placement *placements);

/* ---- fixes.c ---- */

/*
 * Drops each fix that keeps its diagnostic, or gains an error or a refusal. In a long string a fix
 * is tried on the event or group around it alone, which keeps the work linear. The report must be
 * sorted.
 */
void ppe_try_fixes(struct ppe_evlist *evlist, const struct ppe_string *strings, size_t count);

struct ppe_change {
	struct ppe_span span; /* in the latest text */
	const char *message;
	bool adds_generic_prefix;
};

typedef PPE_VECTOR(struct ppe_change) ppe_changes;

/* Returns whether the string has changed. If it has, the evlist and its report are empty again. */
bool ppe_apply_certain_fixes(struct ppe_evlist *evlist, struct ppe_string *string,
			     ppe_changes *changes);
/*
 * Applies the certain fixes of syntax, before the string is resolved. They are not tried first,
 * since a pasted dash is wrong even where it hides a misspelt name.
 */
void ppe_fix_syntax(struct ppe_evlist *evlist, struct ppe_string *string, ppe_changes *changes);
void ppe_note_changes(struct ppe_evlist *evlist, const ppe_changes *changes);

/* ---- conclude.c ---- */

/* Drops the notes of a rejected string, and sorts the report. */
void ppe_settle_report(struct ppe_evlist *evlist);
/* Applies PPE_STRICT, and drops the events if there are errors. */
void ppe_conclude(struct ppe_evlist *evlist);
/* Adds the verdicts, keeps the fixes that work in `strings`, and does those two. */
void ppe_give_verdicts(struct ppe_evlist *evlist, const struct ppe_string *strings, size_t count);
/* For PPE_STRICT. */
void ppe_promote_warnings(struct ppe_evlist *evlist);

#endif
