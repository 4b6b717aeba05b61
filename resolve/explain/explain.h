/* Works out the real cause of a name that does not resolve, and offers fixes. */
#ifndef PPE_RESOLVE_EXPLAIN_EXPLAIN_H
#define PPE_RESOLVE_EXPLAIN_EXPLAIN_H

#include "resolve/event.h"

/* explain-name.c: the word before any slash. */
void ppe_explain_unknown_head(struct ppe_job *job, struct ppe_written_event *written);
void ppe_explain_unknown_name(struct ppe_job *job, struct ppe_word name);
/* Reports that the name belongs to other CPUs or to a PMU that is absent. False if it does not. */
bool ppe_explain_from_table(struct ppe_job *job, struct ppe_word name,
			    struct ppe_finding **finding);
void ppe_explain_no_core(struct ppe_job *job, struct ppe_span span, const char *what);
/* Adds, as help, why vendor events are out of reach, if they are. */
void ppe_help_with_table(struct ppe_job *job, struct ppe_finding *finding);
/* explain-term.c: the words between the slashes. */
void ppe_explain_missing_event(struct ppe_job *job, const struct ppe_written_event *written,
			       struct ppe_pmu *pmu, struct ppe_word name, struct ppe_span term);
void ppe_explain_missing_term(struct ppe_job *job, const struct ppe_written_event *written,
			      struct ppe_pmu *pmu, const struct ppe_config_term *term);
void ppe_explain_unknown_generic(struct ppe_job *job, struct ppe_word word);
void ppe_explain_not_core(struct ppe_job *job, const struct ppe_event *event, struct ppe_span name);
void ppe_explain_generic_with_config(struct ppe_job *job, const struct ppe_event *event,
				     struct ppe_span name, struct ppe_span term);
/* "PATH is missing", or why the format folder could not be read. */
const char *ppe_missing_format(struct ppe_job *job, const struct ppe_pmu *pmu, const char *name);

/* explain-colons.c: words joined by colons. */
void ppe_explain_colons(struct ppe_job *job, struct ppe_written_event *written);
void ppe_explain_misplaced_modifiers(struct ppe_job *job, const struct ppe_event_node *node,
				     const struct ppe_pair *parts);

#endif
