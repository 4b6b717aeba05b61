/* Says what the machine would need for a PMU or an event that it lacks. */
#ifndef PPE_RESOLVE_EXPLAIN_ABSENT_H
#define PPE_RESOLVE_EXPLAIN_ABSENT_H

#include "resolve/job.h"

void ppe_explain_no_core(struct ppe_job *job, struct ppe_span span, const char *what);
void ppe_help_with_absent_pmu(struct ppe_job *job, struct ppe_diag *diag, const char *name);

#endif
