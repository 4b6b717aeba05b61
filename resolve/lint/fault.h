/* Reports a fault in one of a PMU's files. The job's text gains a line that shows the file. */
#ifndef PPE_RESOLVE_LINT_FAULT_H
#define PPE_RESOLVE_LINT_FAULT_H

#include "resolve/evlist.h"

struct ppe_linting {
	struct ppe_evlist *evlist;
	struct ppe_buffer text;
	struct ppe_pmu *pmu;
	const char *family; /* messages use this name, so that those of instances are alike */
};

/* `folder` may be NULL. Returns as ppe_report() does. */
struct ppe_diag *ppe_report_fault(struct ppe_linting *linting, enum ppe_code code,
				  const char *folder, const char *file, const char *format, ...)
	PPE_PRINTF(5, 6);
/* What a loader has said of a file, less the file's path. */
const char *ppe_without_path(const char *problem);
/* Whether perf's lexer takes the word between slashes for one of its own terms. */
bool ppe_is_perf_term(const char *name);
/* Whether perf's lexer reads it as one name, which is no pattern. */
bool ppe_perf_can_parse(const char *name);

#endif
