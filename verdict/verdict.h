/* Predicts what the kernel will refuse or never count of a job's events. See docs/verdicts.md. */
#ifndef PPE_VERDICT_VERDICT_H
#define PPE_VERDICT_VERDICT_H

#include "resolve/evlist.h"

void ppe_add_verdicts(struct ppe_evlist *evlist);
/* False if the kernel is certain to refuse the event by itself, both to count and to sample. */
bool ppe_can_open(struct ppe_evlist *evlist, const struct ppe_event *event);
/* No driver can say this: the attr of `r1` is also that of one core PMU's own event. */
void ppe_warn_of_one_core_type(struct ppe_evlist *evlist, const struct ppe_event *event);

#endif
