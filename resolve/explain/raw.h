/* Raw codes that resolve, and are probably not what was meant. */
#ifndef PPE_RESOLVE_EXPLAIN_RAW_H
#define PPE_RESOLVE_EXPLAIN_RAW_H

#include "resolve/job.h"

/* For a raw code that names no PMU. */
void ppe_remark_on_raw_code(struct ppe_job *job, const struct ppe_event *event);
/* For a word that was read as a raw code. `pmu` is NULL unless the word is between its slashes. */
void ppe_remark_on_raw_word(struct ppe_job *job, struct ppe_pmu *pmu, struct ppe_word word);

#endif
