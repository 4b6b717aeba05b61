/* Words which counters an event may take, and why a group gets none. */
#ifndef PPE_VERDICT_MISFIT_H
#define PPE_VERDICT_MISFIT_H

#include "group/group.h"
#include "resolve/job.h"
#include "verdict/judge.h"

const char *ppe_word_schedule_failure(struct ppe_job *job, struct ppe_group group,
				      const struct ppe_open_error *open_error);
/* May be NULL. */
const char *ppe_help_with_schedule_failure(const struct ppe_event *event,
					   const struct ppe_schedule_failure *failure);
/* Such as "counters 0-3 and fixed counter 1". */
const char *ppe_name_counters(struct ppe_arena *arena, const struct ppe_hw_counters *all,
			      uint64_t some);
/* Empty if it takes none, or none is known. */
const char *ppe_word_allowed_counters(const struct ppe_call *call, const struct ppe_event *event);

#endif
