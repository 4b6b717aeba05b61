/* A provider's catch-all PMU takes the names and terms that the machine lacks, for its tests. */
#ifndef PPE_RESOLVE_CATCH_ALL_H
#define PPE_RESOLVE_CATCH_ALL_H

#include "resolve/job.h"

/* Returns false, having done nothing, if there is no such PMU or the event needs none. */
bool ppe_resolve_on_catch_all(struct ppe_job *job, const struct ppe_event_node *node);

#endif
