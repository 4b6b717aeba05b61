/* Respells an event of libpfm4 or of Intel's tools for perf. */
#ifndef PPE_RESOLVE_FOREIGN_TRANSLATE_H
#define PPE_RESOLVE_FOREIGN_TRANSLATE_H

#include "resolve/foreign/spelling.h"

struct ppe_translation {
	struct ppe_foreign_spelling spelling;
	bool has_event;	       /* its name was found, though the rest may have a problem */
	const char *text;      /* NULL if it has none */
	const char *in_libpfm; /* what libpfm4 gives instead, or NULL */
};

struct ppe_translation ppe_translate(struct ppe_job *job, const struct ppe_event_node *node);

#endif
