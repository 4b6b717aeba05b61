/* Predicts what the kernel will refuse or never count of a job's events. See docs/verdicts.md. */
#ifndef PPE_VERDICT_VERDICT_H
#define PPE_VERDICT_VERDICT_H

#include "resolve/job.h"

void ppe_add_verdicts(struct ppe_job *job);
/* False if the kernel is certain to refuse the event by itself, both to count and to sample. */
bool ppe_can_open(struct ppe_job *job, const struct ppe_event *event);
/* No driver can say this: the attr of `r1` is also that of one core PMU's own event. */
void ppe_warn_of_one_core_type(struct ppe_job *job, const struct ppe_event *event);

#endif
