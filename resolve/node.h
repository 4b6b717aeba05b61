/* Decides which kind of event a node of the tree is, and which PMUs it is for. */
#ifndef PPE_RESOLVE_NODE_H
#define PPE_RESOLVE_NODE_H

#include "resolve/job.h"

/* Adds its events to the job, or reports why it has none. */
void ppe_resolve_node(struct ppe_job *job, const struct ppe_event_node *node);
/* For these the job must have a PMU filter. The second warns if that matches nothing. */
bool ppe_passes_filter(struct ppe_evlist *evlist, struct ppe_pmu *pmu);
void ppe_check_filter(struct ppe_evlist *evlist);

#endif
