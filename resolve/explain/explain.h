/* Says why a name or a term failed, or may not mean what it seems to. */
#ifndef PPE_RESOLVE_EXPLAIN_EXPLAIN_H
#define PPE_RESOLVE_EXPLAIN_EXPLAIN_H

#include "driver/quantities.h"
#include "pmu/table.h"
#include "resolve/job.h"

/* ---- machine.c ---- */

void ppe_explain_no_core(struct ppe_job *job, struct ppe_span span, const char *what);
void ppe_help_with_absent_pmu(struct ppe_job *job, struct ppe_diag *diag, const char *name);

/* Adds, as help, why vendor events are out of reach, if they are. */
void ppe_help_with_table(struct ppe_evlist *evlist, struct ppe_diag *diag);
/* Reports that the name belongs to other CPUs or to a PMU that is absent. False if it does not. */
bool ppe_explain_from_table(struct ppe_job *job, struct ppe_word name, struct ppe_diag **diag);

/* Such as "Intel haswell, skylake and 3 more". */
const char *ppe_name_models(const struct ppe_call *call, const struct ppe_places *places);

/* These return true if the name is of that kind, and has been reported. */
bool ppe_explain_metric(struct ppe_job *job, struct ppe_word name);
/* The name of an event or of a PMU that perf makes up from hwmon or from DRM. */
bool ppe_explain_perf_only(struct ppe_job *job, struct ppe_word name, enum ppe_code code);
/* Whether some CPU may have a metric, or a group of them, of this name. */
bool ppe_looks_like_metric(const struct ppe_call *call, const char *name);

/* After a bare name has resolved to the evlist's events from `first` on. */
void ppe_warn_of_unsearched_pmus(struct ppe_job *job, size_t first);
/* If the PMU's type or its list of events could not be read. */
void ppe_warn_of_unreadable_pmu(struct ppe_job *job, struct ppe_span span, struct ppe_pmu *pmu);

/* ---- generic.c ---- */

void ppe_explain_generic_name(struct ppe_job *job, const struct ppe_written_event *written,
			      struct ppe_pmu *pmu, struct ppe_word name, struct ppe_span term,
			      const struct ppe_definition *generic);
void ppe_explain_unknown_generic(struct ppe_job *job, struct ppe_word word);
void ppe_explain_not_core(struct ppe_job *job, const struct ppe_written_event *written,
			  const struct ppe_encoding *encoding, struct ppe_span name);
void ppe_explain_generic_with_config(struct ppe_job *job, const struct ppe_written_event *written,
				     const struct ppe_encoding *encoding, struct ppe_span name,
				     struct ppe_span term);

void ppe_explain_misplaced_modifiers(struct ppe_job *job, const struct ppe_event_node *node,
				     const struct ppe_pair *parts);

/* ---- lookup-error.c ---- */

void ppe_explain_lookup_error(struct ppe_job *job, const struct ppe_written_event *written,
			      const struct ppe_encoding *encoding,
			      const struct ppe_lookup_error *lookup_error);

/* ---- meaning.c ---- */

void ppe_remark_on_meaning(struct ppe_job *job, const struct ppe_event *event);
/* Warns if the events from `first` on, which one bare name gave, miss some type of core. */
void ppe_remark_on_core_types(struct ppe_job *job, size_t first);

/* For a raw code that names no PMU. */
void ppe_remark_on_raw_code(struct ppe_job *job, const struct ppe_event *event);
/* For a word that was read as a raw code. `pmu` is NULL unless the word is between its slashes. */
void ppe_remark_on_raw_word(struct ppe_job *job, struct ppe_pmu *pmu, struct ppe_word word);

/* ---- quantity.c ---- */

/* The reason of a fix that puts the event or metric of `found` in place of that of `wanted`. */
const char *ppe_word_equivalence(struct ppe_arena *arena, const struct ppe_measure *wanted,
				 const struct ppe_measure *found);
/*
 * Offers the machine's events for what the row or the quantity `wanted` measures, and returns
 * whether it has any. `owner` is the PMU whose slashes `span` is between. Both may be NULL.
 */
bool ppe_offer_equivalents(struct ppe_evlist *evlist, struct ppe_diag *diag, struct ppe_span span,
			   const struct ppe_pmu *owner, const struct ppe_measure *wanted);
/* Says, as help, which event measures it or why none does. False if neither is known. */
bool ppe_help_with_quantity(struct ppe_evlist *evlist, struct ppe_diag *diag,
			    const struct ppe_measure *quantity);
/* As ppe_offer_equivalents() in place of a generic event, for what someone wants who writes
 * `generic`. */
void ppe_offer_for_generic(struct ppe_evlist *evlist, struct ppe_diag *diag,
			   const struct ppe_event *event, const char *generic);

/* ---- name.c ---- */

/*
 * For an event's name that the machine lacks: offers those that mean the same, or else those of
 * `similar`. `owner` is as above.
 */
void ppe_offer_other_names(struct ppe_job *job, struct ppe_diag *diag, struct ppe_word name,
			   const struct ppe_pmu *owner, const struct ppe_similar *similar);

void ppe_explain_unknown_head(struct ppe_job *job, struct ppe_written_event *written);

void ppe_explain_unreadable_tracefs(struct ppe_job *job, struct ppe_span span, const char *problem);

void ppe_explain_colons(struct ppe_job *job, struct ppe_written_event *written);

#endif
