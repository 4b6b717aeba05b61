/* Words the encoder's misses. */
#ifndef PPE_RESOLVE_EXPLAIN_MISS_H
#define PPE_RESOLVE_EXPLAIN_MISS_H

#include "resolve/job.h"

void ppe_explain_lookup_error(struct ppe_job *job, const struct ppe_written_event *written,
			      const struct ppe_encoding *encoding,
			      const struct ppe_lookup_error *lookup_error);

#endif
