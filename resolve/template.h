/* The attr that a caller gives for every event to start from. */
#ifndef PPE_RESOLVE_TEMPLATE_H
#define PPE_RESOLVE_TEMPLATE_H

#include "base/arena.h"
#include "base/attr.h"

struct ppe_attr_template {
	struct ppe_attr attr;
	bool is_whole; /* it was given as an attr, so the caller will set no other field */
};

/* What decides which of the template's fields an event takes. */
struct ppe_template_use {
	bool leads, samples, writes_samples, follows_tasks;
};

/* From `attr_template`, or from the sample_* options that are short for one. NULL if neither is
 * set. */
struct ppe_attr_template *ppe_make_template(struct ppe_arena *arena,
					    const struct ppe_options *options);
/* Leaves the period alone, since an event has other sources for that. */
void ppe_start_from_template(const struct ppe_attr *from, struct ppe_template_use use,
			     struct ppe_attr *attr);

#endif
