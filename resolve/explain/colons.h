/* Words joined by colons may be modifiers, a tracepoint, or another tool's spelling. */
#ifndef PPE_RESOLVE_EXPLAIN_COLONS_H
#define PPE_RESOLVE_EXPLAIN_COLONS_H

#include "resolve/job.h"

void ppe_explain_colons(struct ppe_job *job, struct ppe_written_event *written);

#endif
