/* Events written as SYSTEM:NAME. */
#ifndef PPE_RESOLVE_TRACEPOINT_H
#define PPE_RESOLVE_TRACEPOINT_H

#include "resolve/job.h"

/* Returns false, with nothing reported, if the text names no tracepoint. */
bool ppe_resolve_tracepoint(struct ppe_job *job, struct ppe_written_event *written);

#endif
