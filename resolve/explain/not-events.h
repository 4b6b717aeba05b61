/* Names that perf knows, and that are no event of the kernel's. */
#ifndef PPE_RESOLVE_EXPLAIN_NOT_EVENTS_H
#define PPE_RESOLVE_EXPLAIN_NOT_EVENTS_H

#include "resolve/job.h"

/* These return whether they have reported the name as such. */
bool ppe_explain_metric(struct ppe_job *job, struct ppe_word name);
/* The name of an event or of a PMU that perf makes up from hwmon or from DRM. */
bool ppe_explain_perf_only(struct ppe_job *job, struct ppe_word name, enum ppe_code code);
/* Whether some CPU may have a metric, or a group of them, of this name. */
bool ppe_looks_like_metric(const struct ppe_call *call, const char *name);

#endif
