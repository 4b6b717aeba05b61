/* Says where an event that resolves does not count what its name or its number suggests. */
#ifndef PPE_RESOLVE_EXPLAIN_MEANING_H
#define PPE_RESOLVE_EXPLAIN_MEANING_H

#include "resolve/job.h"

void ppe_remark_on_meaning(struct ppe_job *job, const struct ppe_event *event);
/* For the events from `first` on, which one bare name has given. */
void ppe_remark_on_core_types(struct ppe_job *job, size_t first);

#endif
