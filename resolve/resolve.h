/* Turns a job's text into events, in written order. */
#ifndef PPE_RESOLVE_RESOLVE_H
#define PPE_RESOLVE_RESOLVE_H

#include "resolve/job.h"

void ppe_resolve_text(struct ppe_job *job);

#endif
