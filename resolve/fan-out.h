/* One written event on several PMUs: skips those that cannot take it, and says so once. */
#ifndef PPE_RESOLVE_FAN_OUT_H
#define PPE_RESOLVE_FAN_OUT_H

#include "resolve/job.h"

/* Adds an event with these flags for each match that can take it. It is an error if none can. */
void ppe_fan_out(struct ppe_job *job, const struct ppe_written_event *written,
		 const struct ppe_matches *matches, uint32_t flags);
/* The same for one match. Returns the event, or NULL. */
struct ppe_event *ppe_resolve_on(struct ppe_job *job, const struct ppe_written_event *written,
				 struct ppe_match match, uint32_t flags);

#endif
