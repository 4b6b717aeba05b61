/* An event as libpfm4 or Intel's tools spell it, taken apart. */
#ifndef PPE_RESOLVE_FOREIGN_SPELLING_H
#define PPE_RESOLVE_FOREIGN_SPELLING_H

#include "resolve/job.h"

struct ppe_foreign_spelling {
	const char *pmu;		/* what stands before "::", or NULL */
	const char *event;		/* these three are in lower case */
	PPE_VECTOR(const char *) masks; /* "unit masks" */
	struct ppe_settings terms;	/* under perf's names */
	struct ppe_buffer modifiers;	/* perf's letters */
	uint64_t frontend_threshold;
	bool is_distinctive; /* it has something that a mistyped tracepoint would not */
	bool has_word;	     /* a qualifier such as SUP, which is no mistyped modifier */
	const char *problem;
};

/* With `first_is_mask`, the first word after the event is a unit mask whatever it looks like. */
struct ppe_foreign_spelling ppe_read_foreign_spelling(struct ppe_arena *arena,
						      const struct ppe_event_node *node,
						      bool first_is_mask);

#endif
