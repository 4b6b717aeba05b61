/* Finds the event that another tool's name and unit masks stand for. */
#ifndef PPE_RESOLVE_FOREIGN_NAMES_H
#define PPE_RESOLVE_FOREIGN_NAMES_H

#include "resolve/foreign/spelling.h"

struct ppe_foreign_event {
	const char *name;      /* perf's; NULL if the terms are all of it */
	struct ppe_match like; /* a PMU that has the name, if it is no raw code */
	struct ppe_settings terms;
	const char *in_libpfm; /* what libpfm4 gives instead, or NULL */
};

/* `pmu` may be NULL. Returns false if there is no such event. */
bool ppe_find_foreign_event(const struct ppe_call *call,
			    const struct ppe_foreign_spelling *spelling, struct ppe_pmu *pmu,
			    struct ppe_foreign_event *found);
/* EVENT.MASK.MASK */
const char *ppe_dotted_name(struct ppe_arena *arena, const struct ppe_foreign_spelling *spelling);
/* The core PMUs' events that are unit masks of this one. */
ppe_definitions ppe_unit_masks_of(const struct ppe_call *call, const char *event);
/* 0 if it sets no such field. */
uint64_t ppe_setting_of(const struct ppe_definition *definition, const char *field);

#endif
