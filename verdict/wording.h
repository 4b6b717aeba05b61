/* Words the drivers' answers about a job's events. */
#ifndef PPE_VERDICT_WORDING_H
#define PPE_VERDICT_WORDING_H

#include "group/group.h"
#include "resolve/job.h"
#include "verdict/judge.h"

const char *ppe_word_objection(struct ppe_job *job, struct ppe_group group,
			       const struct ppe_objection *objection);
/* Reports it, and gives the event at fault its verdict. Returns the finding if it is a new one. */
struct ppe_finding *ppe_state_objection(struct ppe_job *job, struct ppe_group group,
					const struct ppe_objection *objection);
/* The same for an event of a string, with the fixes for that. */
void ppe_report_objection(struct ppe_job *job, const struct ppe_judge *judge,
			  struct ppe_group group, const struct ppe_objection *objection);

#endif
