/* Words the drivers' answers about a job's events. */
#ifndef PPE_VERDICT_WORDING_H
#define PPE_VERDICT_WORDING_H

#include "driver/core/simulate.h"
#include "group/group.h"
#include "resolve/evlist.h"

const char *ppe_word_open_error(struct ppe_evlist *evlist, struct ppe_group group,
				const struct ppe_open_error *open_error);
/* Reports it, and gives the event at fault its verdict. Returns the finding if it is a new one. */
struct ppe_diag *ppe_state_open_error(struct ppe_evlist *evlist, struct ppe_group group,
				      const struct ppe_open_error *open_error);
/* The same for an event of a string, with the fixes for that. */
void ppe_report_open_error(struct ppe_evlist *evlist, const struct ppe_simulation *sim,
			   struct ppe_group group, const struct ppe_open_error *open_error);

#endif
