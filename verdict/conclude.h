/* Settles what a job gives its caller, once its groups are rewritten. */
#ifndef PPE_VERDICT_CONCLUDE_H
#define PPE_VERDICT_CONCLUDE_H

#include "resolve/job.h"

/* Adds the verdicts, sorts the report, tries its fixes, and drops the events if it has errors. */
void ppe_conclude(struct ppe_job *job);
/* Whether the answer, as it stands, has the job's events in it. */
bool ppe_gives_events(const struct ppe_job *job);
/* For PPE_STRICT. */
void ppe_promote_warnings(struct ppe_job *job);

#endif
