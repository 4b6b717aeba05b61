/* Words the simulation's answers, with fixes. See docs/verdicts.md. */
#ifndef PPE_VERDICT_VERDICT_H
#define PPE_VERDICT_VERDICT_H

#include "driver/core/simulate.h"
#include "group/group.h"

/* ---- partial.c ---- */

/* Whether it is for want of a PMU, which the machine may have and its paste leave out. */
bool ppe_rests_on_partial_paste(const struct ppe_call *call, const struct ppe_refusal *refusal);
/* In place of such a refusal. */
void ppe_warn_of_partial_paste(struct ppe_evlist *evlist, const struct ppe_event *event);
/*
 * Rewords the diagnostics that say that something is missing, if it may only be missing from a
 * paste.
 */
void ppe_allow_for_partial_machine(struct ppe_evlist *evlist);

/* ---- remedy.c ---- */

/* Takes these letters off the event's own modifiers, and adds those. */
void ppe_offer_remedy(struct ppe_evlist *evlist, struct ppe_diag *diag,
		      const struct ppe_event *event, struct ppe_remedy remedy);
/* For a raw code that names no PMU: the same code on each core PMU. */
void ppe_offer_core_pmus(struct ppe_evlist *evlist, struct ppe_diag *diag,
			 const struct ppe_event *event);
/* For a generic event that the driver does not map: the PMU's events that count nearly the same. */
void ppe_offer_relatives(struct ppe_evlist *evlist, struct ppe_diag *diag,
			 const struct ppe_event *event);

/* The open error has a schedule failure, and its member was written in braces. */
void ppe_offer_regrouping(struct ppe_evlist *evlist, const struct ppe_simulation *sim,
			  struct ppe_diag *diag, struct ppe_group group,
			  const struct ppe_open_error *open_error);

/* ---- wording.c ---- */

/* Empty if it takes none, or none is known. */
const char *ppe_word_allowed_counters(const struct ppe_call *call, const struct ppe_event *event);

const char *ppe_word_open_error(struct ppe_evlist *evlist, struct ppe_group group,
				const struct ppe_open_error *open_error);
/*
 * Reports it, and gives the event at fault its verdict. Returns the diagnostic if it is a new one.
 */
struct ppe_diag *ppe_state_open_error(struct ppe_evlist *evlist, struct ppe_group group,
				      const struct ppe_open_error *open_error);
/* The same for an event of a string, with the fixes for that. */
void ppe_report_open_error(struct ppe_evlist *evlist, const struct ppe_simulation *sim,
			   struct ppe_group group, const struct ppe_open_error *open_error);

/* ---- failed-open.c ---- */

struct ppe_explanation {
	struct ppe_open_error
		cause; /* its `refusal` is NULL if the simulation does not give the errno */
	/* The rest is for that case. */
	const char *instead; /* what the simulation is certain of, or NULL */
	const char *usual;   /* what the errno tends to mean, or NULL */
	bool is_only_cause;  /* it means nothing else */
};

/* The last of `group` failed with `error`, and `errors` are what the simulation has for that group.
 */
struct ppe_explanation ppe_explain_failed_open(struct ppe_evlist *evlist, struct ppe_group group,
					       struct ppe_open_errors errors, int error);

/* ---- verdict.c ---- */

/*
 * Predicts what the kernel will refuse or never count of an evlist's events. See docs/verdicts.md.
 */

void ppe_add_verdicts(struct ppe_evlist *evlist);
/* False if the kernel is certain to refuse the event by itself, both to count and to sample. */
bool ppe_can_open(struct ppe_evlist *evlist, const struct ppe_event *event);
/* No driver can say this: the attr of `r1` is also that of one core PMU's own event. */
void ppe_warn_of_one_core_type(struct ppe_evlist *evlist, const struct ppe_event *event);

/* ---- fixes.c ---- */

/*
 * Tries each offered fix, so that the stages can guess freely. In a long text a fix is tried on
 * the event or group around it alone, which keeps the work linear.
 */

/* Drops each fix that keeps its diagnostic, or gains an error or a refusal. The report must be
 * sorted. */
void ppe_try_fixes(struct ppe_evlist *evlist, const struct ppe_string *strings, size_t count);

struct ppe_change {
	struct ppe_span span; /* in the latest text */
	const char *message;
	bool adds_generic_prefix;
};

typedef PPE_VECTOR(struct ppe_change) ppe_changes;

/* Returns whether the text has changed. If it has, the job is empty again, ready for the new text.
 */
bool ppe_apply_certain_fixes(struct ppe_evlist *evlist, struct ppe_string *string,
			     ppe_changes *changes);
/*
 * Applies those that need no machine, before the job has run. They hold whatever else is wrong,
 * as a pasted dash is no less wrong for hiding a misspelt name, so they are not tried first.
 */
void ppe_fix_syntax(struct ppe_evlist *evlist, struct ppe_string *string, ppe_changes *changes);
void ppe_note_changes(struct ppe_evlist *evlist, const ppe_changes *changes);

/* ---- conclude.c ---- */

/*
 * Adds the verdicts, sorts the report, keeps the fixes that work in `strings`, and drops the events
 * if there are errors.
 */
void ppe_give_verdicts(struct ppe_evlist *evlist, const struct ppe_string *strings, size_t count);
/* For PPE_STRICT. */
void ppe_promote_warnings(struct ppe_evlist *evlist);

#endif
