/* Collects what a plan is to hold. */
#ifndef PPE_GROUP_PLAN_WISHES_H
#define PPE_GROUP_PLAN_WISHES_H

#include "group/plan/plan.h"

struct ppe_plan *ppe_start_plan(struct ppe_job *job, bool as_perf);
/* Adds to the job's text, so that diagnostics can point into the line. */
struct ppe_span ppe_add_line(struct ppe_plan *plan, const char *line);
struct ppe_request *ppe_add_request(struct ppe_plan *plan, enum ppe_request_kind kind,
				    struct ppe_span span);
/* Rewrites the groups of the job's events, and leaves the job without any. */
struct ppe_events ppe_take_rewritten_events(struct ppe_job *job);
/* Makes a wish of each group of the event string that stands at `span` in the job's text. */
void ppe_request_for_string(struct ppe_plan *plan, enum ppe_request_kind kind,
			    struct ppe_span span);

#endif
