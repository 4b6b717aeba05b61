/* Words the drivers' answers about the events of a string. */
#ifndef PPE_VERDICT_WORDING_H
#define PPE_VERDICT_WORDING_H

#include "group/group.h"
#include "resolve/job.h"
#include "verdict/judge.h"

/* Both give the event at fault its verdict. */
void ppe_report_refusal(struct ppe_job *job, struct ppe_event *event,
			const struct ppe_refusal *refusal);
void ppe_report_misfit(struct ppe_job *job, struct ppe_group group, const struct ppe_fit *fit);

#endif
