/* Explains a word between the slashes that the PMU has no event or field for. */
#ifndef PPE_RESOLVE_EXPLAIN_TERM_H
#define PPE_RESOLVE_EXPLAIN_TERM_H

#include "resolve/job.h"

void ppe_explain_missing_event(struct ppe_job *job, const struct ppe_written_event *written,
			       struct ppe_pmu *pmu, struct ppe_word name, struct ppe_span term);
/* "PATH is missing", or why the format folder could not be read. */
const char *ppe_missing_format(struct ppe_job *job, const struct ppe_pmu *pmu, const char *name);
void ppe_explain_missing_term(struct ppe_job *job, const struct ppe_written_event *written,
			      struct ppe_pmu *pmu, const struct ppe_config_term *term);

#endif
