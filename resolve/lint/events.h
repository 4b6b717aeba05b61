/* Checks a PMU's events folder: Documentation/ABI/testing/sysfs-bus-event_source-devices-events. */
#ifndef PPE_RESOLVE_LINT_EVENTS_H
#define PPE_RESOLVE_LINT_EVENTS_H

#include "resolve/lint/fault.h"

void ppe_lint_events(struct ppe_linting *linting);

#endif
