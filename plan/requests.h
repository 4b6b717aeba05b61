/* Collects what a plan is to hold. */
#ifndef PPE_PLAN_REQUESTS_H
#define PPE_PLAN_REQUESTS_H

#include "parse/parse.h"
#include "plan/plan.h"

/* `string` is the user's, with which the plan's text starts. */
struct ppe_plan *ppe_start_plan(struct ppe_evlist *evlist, const struct ppe_string *string);
/* Adds to the plan's text, so that diagnostics can point into the line. */
struct ppe_span ppe_add_line(struct ppe_plan *plan, const char *line);
struct ppe_request *ppe_add_request(struct ppe_plan *plan, enum ppe_request_kind kind,
				    struct ppe_span span);
/* Takes the events out of the evlist, and makes a request of each of their groups. */
void ppe_request_groups(struct ppe_plan *plan, enum ppe_request_kind kind);

#endif
