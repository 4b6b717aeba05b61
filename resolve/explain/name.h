/* Works out why the word before any slash names no event and no PMU, and offers fixes. */
#ifndef PPE_RESOLVE_EXPLAIN_NAME_H
#define PPE_RESOLVE_EXPLAIN_NAME_H

#include "resolve/job.h"

void ppe_explain_unknown_head(struct ppe_job *job, struct ppe_written_event *written);

#endif
