/* Warns that an answer may lack PMUs whose files cannot be read. */
#ifndef PPE_RESOLVE_EXPLAIN_UNREADABLE_H
#define PPE_RESOLVE_EXPLAIN_UNREADABLE_H

#include "resolve/job.h"

/* After a bare name has resolved to the job's events from `first` on. */
void ppe_warn_of_unsearched_pmus(struct ppe_job *job, size_t first);
/* If the PMU's type or its list of events could not be read. */
void ppe_warn_of_unreadable_pmu(struct ppe_job *job, struct ppe_span span, struct ppe_pmu *pmu);

#endif
