/* Translates the spellings of libpfm4 and of Intel's tools. */
#ifndef PPE_RESOLVE_FOREIGN_FOREIGN_H
#define PPE_RESOLVE_FOREIGN_FOREIGN_H

#include "resolve/job.h"

#include <stddef.h>

/* Where the other tools' names differ from those in the vendors' lists. */

/* A list of these ends with an empty one. Of several for one name, the first that exists wins. */
struct ppe_renaming {
	const char *theirs, *ours;
};

struct ppe_dialect {
	const char *cpus; /* libpfm4's names for them */
	/* EVENT or EVENT.MASK, and a name, terms, or a name and terms, with commas between. */
	const struct ppe_renaming *names;
	/* The two parts of a name, where the same renaming serves for many. */
	const struct ppe_renaming *events, *masks;
	/* Names that the vendor encodes in another way than libpfm4 4.13, and what that gives. */
	const struct ppe_renaming *differences;
};

/* Each ends with one that is empty. */
extern const struct ppe_dialect ppe_intel_dialects[], ppe_amd_dialects[];

/* ---- spelling.c ---- */

struct ppe_foreign_spelling {
	const char *pmu;		/* what stands before "::", or NULL */
	const char *event;		/* these three are in lower case */
	PPE_VECTOR(const char *) masks; /* "unit masks" */
	struct ppe_settings terms;	/* under perf's names */
	struct ppe_buffer modifiers;	/* perf's letters */
	uint64_t frontend_threshold;
	bool samples;	     /* libpfm4 puts its period or frequency into the attr */
	bool is_distinctive; /* it has something that a mistyped tracepoint would not */
	bool has_word;	     /* a qualifier such as SUP, which is no mistyped modifier */
	const char *problem;
};

/* With `first_is_mask`, the first word after the event is a unit mask whatever it looks like. */
struct ppe_foreign_spelling ppe_read_foreign_spelling(struct ppe_arena *arena,
						      const struct ppe_event_node *node,
						      bool first_is_mask);

/* The value of offcore_rsp, or 0 if the unit masks make none. */
uint64_t ppe_compose_offcore(const struct ppe_foreign_spelling *spelling);

/* What perf would call PERF_COUNT_HW_CPU_CYCLES or RAPL_ENERGY_PKG. NULL for any other name. */
const char *ppe_name_for_perf_constant(struct ppe_arena *arena,
				       const struct ppe_foreign_spelling *spelling);

/* ---- names.c ---- */

/*
 * Finds the PMU that stands before "::". *pmu stays NULL where the name narrows nothing down.
 * Returns NULL, or why the machine has no such PMU.
 */
const char *ppe_find_libpfm_pmu(const struct ppe_call *call, const char *name,
				struct ppe_pmu **pmu);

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

/* ---- translate.c ---- */

struct ppe_translation {
	struct ppe_foreign_spelling spelling;
	bool has_event;	       /* its name was found, though the rest may have a problem */
	const char *text;      /* NULL if it has none */
	const char *in_libpfm; /* what libpfm4 gives instead, or NULL */
};

struct ppe_translation ppe_translate(struct ppe_job *job, const struct ppe_event_node *node);

#endif
