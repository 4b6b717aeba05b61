/* Says why a tracepoint was not found, and offers others. */
#ifndef PPE_RESOLVE_EXPLAIN_TRACEPOINT_H
#define PPE_RESOLVE_EXPLAIN_TRACEPOINT_H

#include "resolve/job.h"

void ppe_explain_tracepoint(struct ppe_job *job, const struct ppe_event_node *node);
void ppe_explain_unreadable_tracefs(struct ppe_job *job, struct ppe_span span, const char *problem);

#endif
