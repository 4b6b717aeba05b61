/* Explains generic events that are asked for where, or in a way that, they cannot be. */
#ifndef PPE_RESOLVE_EXPLAIN_GENERIC_H
#define PPE_RESOLVE_EXPLAIN_GENERIC_H

#include "resolve/job.h"

void ppe_explain_generic_name(struct ppe_job *job, const struct ppe_written_event *written,
			      struct ppe_pmu *pmu, struct ppe_word name, struct ppe_span term,
			      const struct ppe_definition *generic);
void ppe_explain_unknown_generic(struct ppe_job *job, struct ppe_word word);
void ppe_explain_not_core(struct ppe_job *job, const struct ppe_written_event *written,
			  const struct ppe_encoding *encoding, struct ppe_span name);
void ppe_explain_generic_with_config(struct ppe_job *job, const struct ppe_written_event *written,
				     const struct ppe_encoding *encoding, struct ppe_span name,
				     struct ppe_span term);

#endif
