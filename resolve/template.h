/* The attr that a caller gives for every event to start from. */
#ifndef PPE_RESOLVE_TEMPLATE_H
#define PPE_RESOLVE_TEMPLATE_H

#include "resolve/event.h"

/* Checks and copies the options' template, and fills in the options that it implies. */
void ppe_keep_template(struct ppe_arena *arena, struct ppe_options *options);
/* The fields of its template that are for this event. */
void ppe_start_from_template(const struct ppe_event *event, struct ppe_attr *attr);

#endif
