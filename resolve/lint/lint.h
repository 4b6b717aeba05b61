/*
 * Checks a machine's PMUs against Documentation/ABI/testing/sysfs-bus-event_source-devices*, and
 * against what perf can use.
 */
#ifndef PPE_RESOLVE_LINT_LINT_H
#define PPE_RESOLVE_LINT_LINT_H

#include "resolve/evlist.h"

/* Returns the result's text, which has a line for each file at fault. */
const char *ppe_lint_machine(struct ppe_evlist *evlist);

#endif
