/* Tracepoints, from the machine's tracefs. */
#ifndef PPE_PMU_TRACEFS_H
#define PPE_PMU_TRACEFS_H

#include "resolve/event.h"

/* Those that match both names or globs, in name order. Unusable ones have a problem set. */
void ppe_find_tracepoints(const struct ppe_call *call, const char *system, const char *name,
			  ppe_definitions *found);
/* Returns false, with nothing reported, if the written names no tracepoint. */
bool ppe_resolve_tracepoint(struct ppe_job *job, struct ppe_written_event *written);
bool ppe_is_trace_system(const struct ppe_call *call, const char *name);
void ppe_explain_tracepoint(struct ppe_job *job, const struct ppe_event_node *node);

#endif
