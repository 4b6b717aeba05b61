/* Turns a job's text into events, in written order. */
#ifndef PPE_RESOLVE_RESOLVE_H
#define PPE_RESOLVE_RESOLVE_H

#include "resolve/job.h"

void ppe_resolve_text(struct ppe_job *job);
/* The same for the event string that is a part of the text. Returns its tree. */
struct ppe_event_node *ppe_resolve_span(struct ppe_job *job, struct ppe_span span);

#endif
