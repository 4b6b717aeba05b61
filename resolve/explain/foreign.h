/* Recognises the spellings of libpfm4 and of Intel's tools, and offers perf's. */
#ifndef PPE_RESOLVE_EXPLAIN_FOREIGN_H
#define PPE_RESOLVE_EXPLAIN_FOREIGN_H

#include "resolve/job.h"

/* Returns false, with nothing reported, if the event is not spelt that way. */
bool ppe_explain_foreign(struct ppe_job *job, const struct ppe_event_node *node, bool head_known);
/* For a bare name that is unknown even with PPE_FOREIGN. */
void ppe_help_with_foreign_name(struct ppe_job *job, struct ppe_diag *diag, const char *name);

#endif
