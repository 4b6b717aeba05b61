/* Keeps what a paste lacks from being taken for something that the machine lacks. */
#ifndef PPE_VERDICT_PARTIAL_H
#define PPE_VERDICT_PARTIAL_H

#include "resolve/evlist.h"

/* Whether it is for want of a PMU, which the machine may have and its paste leave out. */
bool ppe_rests_on_partial_paste(const struct ppe_call *call, const struct ppe_refusal *refusal);
/* In place of such a refusal. */
void ppe_warn_of_partial_paste(struct ppe_evlist *evlist, const struct ppe_event *event);
/* Rewords the findings that say that something is missing, if it may only be missing from a paste.
 */
void ppe_allow_for_partial_machine(struct ppe_evlist *evlist);

#endif
