/* Resolves the spellings of libpfm4 and of Intel's tools, or offers perf's for them. */
#ifndef PPE_RESOLVE_FOREIGN_RESOLVE_H
#define PPE_RESOLVE_FOREIGN_RESOLVE_H

#include "resolve/job.h"

/* Returns false if the event is spelt as for perf, or has no translation. */
bool ppe_resolve_foreign(struct ppe_job *job, const struct ppe_event_node *node);
/* For an event that did not resolve. Its findings are those from `first` on. */
void ppe_offer_translation(struct ppe_job *job, const struct ppe_event_node *node, size_t first);

#endif
