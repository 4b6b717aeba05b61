/* A driver's answer to an attr that it will not open, or that will open and not count. */
#ifndef PPE_DRIVER_REFUSAL_H
#define PPE_DRIVER_REFUSAL_H

#include "base/codes.h"
#include "driver/opening.h"

/* Causes whose wording depends on how the event was asked for, and so is left to the caller. */
enum ppe_cause {
	PPE_CAUSE_STATED, /* `reason` is the whole sentence */
	PPE_CAUSE_NO_CORE_PMU,
	PPE_CAUSE_UNMAPPED, /* or meaningless, if the errno is EINVAL */
	PPE_CAUSE_EXCLUDES, /* those in `excludes`; `reason` is a condition, or NULL */
	PPE_CAUSE_PRECISE_BUT_COUNTING,
	PPE_CAUSE_METRIC_WITHOUT_SLOTS,
	PPE_CAUSE_SECOND_PMU,
	PPE_CAUSE_MEMBER_PINNED,
};

/* The change that would get the event past a refusal. */
enum ppe_remedy_kind {
	PPE_NO_REMEDY,
	PPE_CLEAR_EXCLUDES, /* those in `value` */
	PPE_SET_EXCLUDES,   /* those in `value` */
	PPE_SET_PRECISE_IP, /* to `value`, or as little below it as works */
	PPE_WATCH_WRITES,   /* add them to bp_type */
	PPE_UNPIN,	    /* clear `pinned` and `exclusive` */
	PPE_REGROUP,
	PPE_ADD_SIBLING, /* open the PMU's `event` before it, in its group */
	PPE_SET_FIELD,	 /* `field`, to `value` */
	PPE_USE_EVENT,	 /* count instead the first of `events` that the PMU has */
};

struct ppe_remedy {
	enum ppe_remedy_kind kind;
	enum ppe_attr_field_id field;
	uint64_t value;
	const char *event;
	const char *const *events; /* ends with NULL */
	size_t member;		   /* to change, counted from 1; 0 for the refused one */
};

struct ppe_refusal {
	int error; /* the errno, or 0 if it opens and does not count what it seems to */
	enum ppe_code code;
	bool of_any_event;   /* it is nothing about this event that the kernel refuses */
	bool is_unavoidable; /* the caller has no other way to open it, so this is only a note */
	enum ppe_cause cause;
	const char *reason, *help; /* about the kernel and the machine, never about anyone's text */
	unsigned int excludes;
	const struct ppe_pmu *pmu, *other_pmu;
	struct ppe_remedy remedy;
};

/* One of the kernel's checks. Returns NULL if the event passes it. */
typedef struct ppe_refusal *ppe_check(const struct ppe_opening *opening);

struct ppe_refusal *ppe_refuse(const struct ppe_opening *opening, enum ppe_code code, int error,
			       const char *format, ...) PPE_PRINTF(4, 5);
struct ppe_refusal *ppe_refuse_for(const struct ppe_opening *opening, enum ppe_code code, int error,
				   enum ppe_cause cause);
/* Returns `refusal`. */
struct ppe_refusal *ppe_with_remedy(struct ppe_refusal *refusal, enum ppe_remedy_kind kind,
				    unsigned int value);
struct ppe_refusal *ppe_with_field(struct ppe_refusal *refusal, enum ppe_attr_field_id field,
				   uint64_t value);
/* NULL unless the attr sets one of these exclude bits. */
struct ppe_refusal *ppe_refuse_excludes(const struct ppe_opening *opening, unsigned int excludes,
					int error);
/* For a PMU that keeps no record of branches. */
struct ppe_refusal *ppe_refuse_branch_stack(const struct ppe_opening *opening, int error);
struct ppe_refusal *ppe_check_no_branch_stack(const struct ppe_opening *opening);
/* For an event that opens and stays 0. `why` ends the sentence. */
struct ppe_refusal *ppe_counts_nothing(const struct ppe_opening *opening, const char *why);
/* The same, if the attr excludes the kernel. */
struct ppe_refusal *ppe_needs_kernel_mode(const struct ppe_opening *opening, const char *why);
/* NULL unless the attr sets one of these exclude bits, which `what` pays no heed to. */
struct ppe_refusal *ppe_ignores_excludes(const struct ppe_opening *opening, unsigned int excludes,
					 const char *what);
/* For a PMU that counts in user mode and in the kernel, and nowhere else. */
struct ppe_refusal *ppe_check_some_level(const struct ppe_opening *opening);

#endif
