/*
 * Checks a machine's PMUs against Documentation/ABI/testing/sysfs-bus-event_source-devices*, and
 * against what perf can use.
 */
#ifndef PPE_RESOLVE_LINT_LINT_H
#define PPE_RESOLVE_LINT_LINT_H

#include "resolve/job.h"

/* The job's text becomes a line for each file at fault. */
void ppe_lint_machine(struct ppe_job *job);

#endif
