/* Words which counters an event may take, and why a group gets none. */
#ifndef PPE_VERDICT_MISFIT_H
#define PPE_VERDICT_MISFIT_H

#include "driver/core/simulate.h"
#include "group/group.h"
#include "resolve/evlist.h"

const char *ppe_word_schedule_failure(struct ppe_evlist *evlist, struct ppe_group group,
				      const struct ppe_open_error *open_error);
/* May be NULL. */
const char *ppe_help_with_schedule_failure(const struct ppe_event *event,
					   const struct ppe_schedule_failure *failure);

/* Empty if it takes none, or none is known. */
const char *ppe_word_allowed_counters(const struct ppe_call *call, const struct ppe_event *event);

#endif
