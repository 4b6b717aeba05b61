/* The attr that a caller gives for every event to start from. */
#ifndef PPE_RESOLVE_TEMPLATE_H
#define PPE_RESOLVE_TEMPLATE_H

#include "base/arena.h"
#include "base/attr.h"

/* What decides which of the template's fields an event takes. */
struct ppe_template_use {
	bool leads, samples, writes_samples, follows_tasks;
};

/* Checks and copies the options' template, and fills in the options that it implies. */
void ppe_keep_template(struct ppe_arena *arena, struct ppe_options *options);
void ppe_start_from_template(const struct ppe_attr *template, struct ppe_template_use use,
			     struct ppe_attr *attr);

#endif
