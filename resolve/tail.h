/* Reads what follows an event's head: its terms, its modifiers, and those of its group. */
#ifndef PPE_RESOLVE_TAIL_H
#define PPE_RESOLVE_TAIL_H

#include "resolve/job.h"

/*
 * Fills in `written`. The modifiers are those after the slashes, or else in `parts`. `owner` is the
 * PMU before the slashes, if there is one. Returns false after reporting mistakes.
 */
bool ppe_read_tail(struct ppe_job *job, struct ppe_written_event *written,
		   const struct ppe_pair *parts, struct ppe_pmu *owner, bool on_tracepoint);

#endif
