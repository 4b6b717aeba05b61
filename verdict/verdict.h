/* Predicts what the kernel will refuse or never count of a job's events. See docs/verdicts.md. */
#ifndef PPE_VERDICT_VERDICT_H
#define PPE_VERDICT_VERDICT_H

#include "resolve/job.h"

void ppe_add_verdicts(struct ppe_job *job);

#endif
