/* Words the drivers' answers about the events of a string. */
#ifndef PPE_VERDICT_WORDING_H
#define PPE_VERDICT_WORDING_H

#include "group/group.h"
#include "resolve/job.h"
#include "verdict/judge.h"

/* Reports it, offers its fixes, and gives the event at fault its verdict. */
void ppe_report_objection(struct ppe_job *job, const struct ppe_judge *judge,
			  struct ppe_group group, const struct ppe_objection *objection);

#endif
