/* Collects diagnostics. One code on one range is recorded once, however many PMUs repeat it. */
#ifndef PPE_BASE_REPORT_H
#define PPE_BASE_REPORT_H

#include "base/codes.h"
#include "base/map.h"
#include "base/similar.h"

struct ppe_span {
	uint32_t start, end;
};

struct ppe_fix_link {
	struct ppe_fix fix;
	struct ppe_fix_link *next;
	bool is_fallback;    /* it is kept only if no fix before it works */
	bool is_approximate; /* it counts something a little else, so only the user may choose it */
};

struct ppe_diag {
	struct ppe_diagnostic public; /* first, so that the two pointers convert */
	struct ppe_fix_link *fixes;
	enum ppe_code code;
	enum ppe_need need;
	uint32_t order;
	size_t line;	      /* as ppe_diagnostic_line() */
	bool has_tried_fixes; /* ppe_try_fixes() must leave its fixes alone */
};

static inline const struct ppe_diag *ppe_diag_of(const struct ppe_diagnostic *diagnostic)
{
	return (const struct ppe_diag *)diagnostic;
}

struct ppe_report {
	struct ppe_arena *arena;
	PPE_VECTOR(struct ppe_diag *) diags;
	PPE_VECTOR(struct ppe_fact) facts;
	struct ppe_map seen;
	size_t errors;
	bool quiet;   /* only the codes are wanted */
	bool stopped; /* a limit was passed */
};

/*
 * Returns NULL if there is nothing more to add: the report is quiet, full, or has this diagnostic.
 * The functions below accept NULL.
 */
struct ppe_diag *ppe_report(struct ppe_report *report, enum ppe_code code, struct ppe_span span,
			    const char *format, ...) PPE_PRINTF(4, 5);
/* The same, with no message yet. `subject`, which may be NULL, tells apart those of one range. */
struct ppe_diag *ppe_report_subject(struct ppe_report *report, enum ppe_code code,
				    struct ppe_span span, const void *subject);
/*
 * The same for what the kernel will say of one event. One code and errno on one range is listed
 * once, but each PMU may have a message of its own: *own gets the diagnostic that has this one. A
 * verdict that rests on an assumption is a note, and names no errno.
 */
struct ppe_diag *ppe_report_verdict(struct ppe_report *report, enum ppe_code code,
				    struct ppe_span span, int error, bool is_assumed,
				    const void *subject, const char *message,
				    struct ppe_diag **own);
void ppe_report_help(struct ppe_report *report, struct ppe_diag *diag, const char *format, ...)
	PPE_PRINTF(3, 4);
/* For one that the report lists. */
void ppe_report_as_error(struct ppe_report *report, struct ppe_diag *diag);
/*
 * Offer fixes freely: those that do not work are dropped before the caller sees them. The link is
 * NULL if nothing is added, as for a fix that `diag` has already.
 */
struct ppe_fix_link *ppe_report_fix(struct ppe_report *report, struct ppe_diag *diag,
				    struct ppe_span span, const char *text, const char *reason);
struct ppe_fix_link *ppe_report_certain_fix(struct ppe_report *report, struct ppe_diag *diag,
					    struct ppe_span span, const char *text,
					    const char *reason);
void ppe_report_fallback_fix(struct ppe_report *report, struct ppe_diag *diag, struct ppe_span span,
			     const char *text, const char *reason);
/* Offers each name that the search has found. */
void ppe_report_similar(struct ppe_report *report, struct ppe_diag *diag, struct ppe_span span,
			const struct ppe_similar *search);
/* Reports a passed limit and stops the report. */
void ppe_report_limit(struct ppe_report *report, struct ppe_span span, const char *what, int limit);
/* Copies another report's diagnostic to `span` of this report's text, without its fixes. */
struct ppe_diag *ppe_report_again(struct ppe_report *report, const struct ppe_diag *found,
				  struct ppe_span span);
/* Adds what another report has found and this lacks. Their texts must outlive this report. */
void ppe_report_take(struct ppe_report *report, const struct ppe_report *other);
/* Takes over another report's diagnostic, without its fixes, even if it repeats one at `span`. */
void ppe_report_move(struct ppe_report *report, struct ppe_diag *diag, struct ppe_span span);
void ppe_report_sort(struct ppe_report *report);
/* Keeps the first fact of each name and PMU. Its texts are made safe to print. */
void ppe_report_fact(struct ppe_report *report, struct ppe_fact fact);

static inline struct ppe_span ppe_span_at(uint32_t offset)
{
	return (struct ppe_span){ offset, offset };
}

static inline struct ppe_span ppe_span_join(struct ppe_span first, struct ppe_span last)
{
	return (struct ppe_span){ first.start, last.end };
}

/* The bytes of `text` in the span. A span that ends the text is not copied. */
const char *ppe_span_text(struct ppe_arena *arena, const char *text, struct ppe_span span);
/* The same, cut short for a message. */
const char *ppe_span_shown(struct ppe_arena *arena, const char *text, struct ppe_span span);

#endif
