/* Events written as numbers: raw codes, TYPE:CONFIG and breakpoints. */
#ifndef PPE_RESOLVE_NUMBERS_H
#define PPE_RESOLVE_NUMBERS_H

#include "resolve/job.h"

void ppe_resolve_raw(struct ppe_job *job, struct ppe_written_event *written, uint64_t code);
void ppe_resolve_numeric(struct ppe_job *job, struct ppe_written_event *written);
void ppe_resolve_breakpoint(struct ppe_job *job, struct ppe_written_event *written);

#endif
