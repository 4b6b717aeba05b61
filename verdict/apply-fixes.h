/* Applies the fixes that are certain to a job's text. */
#ifndef PPE_VERDICT_APPLY_FIXES_H
#define PPE_VERDICT_APPLY_FIXES_H

#include "parse/parse.h"
#include "resolve/evlist.h"

struct ppe_change {
	struct ppe_span span; /* in the latest text */
	const char *message;
	bool adds_generic_prefix;
};

typedef PPE_VECTOR(struct ppe_change) ppe_changes;

/* Returns whether the text has changed. If it has, the job is empty again, ready for the new text.
 */
bool ppe_apply_certain_fixes(struct ppe_evlist *evlist, struct ppe_string *string,
			     ppe_changes *changes);
/*
 * Applies those that need no machine, before the job has run. They hold whatever else is wrong,
 * as a pasted dash is no less wrong for hiding a misspelt name, so they are not tried first.
 */
void ppe_fix_syntax(struct ppe_evlist *evlist, struct ppe_string *string, ppe_changes *changes);
void ppe_note_changes(struct ppe_evlist *evlist, const ppe_changes *changes);

#endif
