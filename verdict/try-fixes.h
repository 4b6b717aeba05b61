/*
 * Tries each offered fix, so that the stages can guess freely. In a long text a fix is tried on
 * the event or group around it alone, which keeps the work linear.
 */
#ifndef PPE_VERDICT_TRY_FIXES_H
#define PPE_VERDICT_TRY_FIXES_H

#include "parse/parse.h"
#include "resolve/evlist.h"

/* Drops each fix that keeps its diagnostic, or gains an error or a refusal. The report must be
 * sorted. */
void ppe_try_fixes(struct ppe_evlist *evlist, const struct ppe_string *strings, size_t count);

#endif
