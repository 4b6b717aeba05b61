/* The last stage: what the caller gets, once the groups are final. */
#ifndef PPE_VERDICT_CONCLUDE_H
#define PPE_VERDICT_CONCLUDE_H

#include "parse/parse.h"
#include "resolve/evlist.h"

/*
 * Adds the verdicts, sorts the report, keeps the fixes that work in `strings`, and drops the events
 * if there are errors.
 */
void ppe_give_verdicts(struct ppe_evlist *evlist, const struct ppe_string *strings, size_t count);
/* For PPE_STRICT. */
void ppe_promote_warnings(struct ppe_evlist *evlist);

#endif
