/* Explains modifiers that stand in the wrong place. */
#ifndef PPE_RESOLVE_EXPLAIN_MODIFIERS_H
#define PPE_RESOLVE_EXPLAIN_MODIFIERS_H

#include "resolve/job.h"

void ppe_explain_misplaced_modifiers(struct ppe_job *job, const struct ppe_event_node *node,
				     const struct ppe_pair *parts);

#endif
