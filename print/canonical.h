/* The canonical string: one PMU, the event's own name if it has one, and the fields that differ. */
#ifndef PPE_PRINT_CANONICAL_H
#define PPE_PRINT_CANONICAL_H

#include "resolve/event.h"

const char *ppe_canonical_event(const struct ppe_call *call, const struct ppe_event *event);
const char *ppe_canonical_events(const struct ppe_call *call, const struct ppe_events *events);

#endif
