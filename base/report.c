#include "base/report.h"

#include "base/limits.h"
#include "base/text.h"

#define CODE_ROW(name, text, severity) { text, PPE_##severity },
static const struct {
	const char *text;
	enum ppe_severity severity;
} codes[] = { PPE_CODES(CODE_ROW) };

static struct ppe_diag *new_diag(struct ppe_report *report, enum ppe_code code,
				 struct ppe_span span, int error)
{
	struct ppe_diag *diag = PPE_NEW(report->arena, struct ppe_diag);

	diag->public.severity = codes[code].severity;
	diag->public.error_number = error;
	diag->public.code = codes[code].text;
	diag->public.message = "";
	diag->public.start = span.start;
	diag->public.end = span.end;
	diag->code = code;
	return diag;
}

static void **place_of(struct ppe_report *report, enum ppe_code code, struct ppe_span span,
		       int error, const void *subject)
{
	return ppe_map_at(report->arena, &report->seen,
			  (struct ppe_key){ code | (uint64_t)error << 32,
					    (uint64_t)span.start << 32 | span.end,
					    (uintptr_t)subject });
}

static struct ppe_diag *list(struct ppe_report *report, struct ppe_diag *diag)
{
	diag->order = report->diags.count;
	PPE_PUSH(report->arena, &report->diags, diag);
	report->errors += diag->public.severity == PPE_ERROR;
	return diag;
}

/* NULL if the report has it already. */
static struct ppe_diag *add(struct ppe_report *report, enum ppe_code code, struct ppe_span span,
			    const void *subject)
{
	void **seen = place_of(report, code, span, 0, subject);

	if (*seen)
		return NULL;
	*seen = new_diag(report, code, span, 0);
	return list(report, *seen);
}

void ppe_report_limit(struct ppe_report *report, struct ppe_span span, const char *what, int limit)
{
	struct ppe_diag *diag = report->stopped ? NULL : add(report, PPE_CODE_LIMIT, span, NULL);

	if (diag)
		diag->public.message =
			ppe_sprintf(report->arena, "past the limit of %d %s", limit, what);
	report->stopped = true;
}

struct ppe_diag *ppe_report_subject(struct ppe_report *report, enum ppe_code code,
				    struct ppe_span span, const void *subject)
{
	struct ppe_diag *diag;

	if (report->diags.count >= PPE_MAX_DIAGNOSTICS) {
		/* Only errors fail a string: a long but valid one just loses its later remarks. */
		if (codes[code].severity == PPE_ERROR)
			ppe_report_limit(report, span, "diagnostics", PPE_MAX_DIAGNOSTICS);
		return NULL;
	}
	diag = report->stopped ? NULL : add(report, code, span, subject);
	return report->quiet ? NULL : diag;
}

struct ppe_diag *ppe_report(struct ppe_report *report, enum ppe_code code, struct ppe_span span,
			    const char *format, ...)
{
	struct ppe_diag *diag = ppe_report_subject(report, code, span, NULL);
	va_list arguments;

	if (!diag)
		return NULL;
	va_start(arguments, format);
	diag->public.message =
		ppe_escaped(report->arena, ppe_vsprintf(report->arena, format, arguments));
	va_end(arguments);
	return diag;
}

struct ppe_diag *ppe_report_verdict(struct ppe_report *report, enum ppe_code code,
				    struct ppe_span span, int error, bool is_assumed,
				    const void *subject, const char *message, struct ppe_diag **own)
{
	void **seen = place_of(report, code, span, is_assumed ? -1 : error, subject);
	struct ppe_diag *listed = *seen;

	message = ppe_escaped(report->arena, message);
	if (listed && ppe_equal(listed->public.message, message)) {
		*own = listed;
		return NULL;
	}
	*own = new_diag(report, code, span, is_assumed ? 0 : error);
	if (is_assumed)
		(*own)->public.severity = PPE_NOTE;
	(*own)->public.message = message;
	if (listed)
		return NULL;
	*seen = *own;
	if (report->diags.count >= PPE_MAX_DIAGNOSTICS)
		return NULL;
	list(report, *own);
	return report->quiet ? NULL : *own;
}

void ppe_report_help(struct ppe_report *report, struct ppe_diag *diag, const char *format, ...)
{
	va_list arguments;

	if (!diag)
		return;
	va_start(arguments, format);
	diag->public.help =
		ppe_escaped(report->arena, ppe_vsprintf(report->arena, format, arguments));
	va_end(arguments);
}

void ppe_report_as_error(struct ppe_report *report, struct ppe_diag *diag)
{
	if (!diag || diag->public.severity == PPE_ERROR)
		return;
	diag->public.severity = PPE_ERROR;
	report->errors++;
}

static struct ppe_fix_link *add_fix(struct ppe_report *report, struct ppe_diag *diag,
				    struct ppe_fix fix)
{
	struct ppe_fix_link **last;

	if (!diag || !fix.text)
		return NULL;
	for (last = &diag->fixes; *last; last = &(*last)->next) {
		const struct ppe_fix *other = &(*last)->fix;

		if (other->start == fix.start && other->end == fix.end &&
		    !strcmp(other->text, fix.text))
			return NULL;
	}
	if (fix.reason)
		fix.reason = ppe_escaped(report->arena, fix.reason);
	*last = PPE_NEW(report->arena, struct ppe_fix_link);
	(*last)->fix = fix;
	return *last;
}

struct ppe_fix_link *ppe_report_fix(struct ppe_report *report, struct ppe_diag *diag,
				    struct ppe_span span, const char *text, const char *reason)
{
	return add_fix(report, diag, (struct ppe_fix){ span.start, span.end, text, reason, false });
}

struct ppe_fix_link *ppe_report_certain_fix(struct ppe_report *report, struct ppe_diag *diag,
					    struct ppe_span span, const char *text,
					    const char *reason)
{
	return add_fix(report, diag, (struct ppe_fix){ span.start, span.end, text, reason, true });
}

void ppe_report_fallback_fix(struct ppe_report *report, struct ppe_diag *diag, struct ppe_span span,
			     const char *text, const char *reason)
{
	struct ppe_fix_link *link = ppe_report_fix(report, diag, span, text, reason);

	if (link)
		link->is_fallback = true;
}

void ppe_report_similar(struct ppe_report *report, struct ppe_diag *diag, struct ppe_span span,
			const struct ppe_similar *search)
{
	for (size_t i = 0; i < search->count; i++)
		ppe_report_fix(report, diag, span, search->best[i], NULL);
}

struct ppe_diag *ppe_report_again(struct ppe_report *report, const struct ppe_diag *found,
				  struct ppe_span span)
{
	struct ppe_diag *diag = ppe_report(report, found->code, span, "%s", found->public.message);

	if (diag) {
		diag->public.help = found->public.help;
		diag->need = found->need;
	}
	return diag;
}

void ppe_report_take(struct ppe_report *report, const struct ppe_report *other)
{
	for (size_t i = 0; i < other->diags.count; i++) {
		const struct ppe_diag *diag = other->diags.items[i];
		void **seen = place_of(report, diag->code,
				       (struct ppe_span){ diag->public.start, diag->public.end },
				       diag->public.error_number, NULL);

		if (!*seen)
			*seen = list(report, memcpy(PPE_NEW(report->arena, struct ppe_diag), diag,
						    sizeof(*diag)));
	}
	for (size_t i = 0; i < other->facts.count; i++)
		ppe_report_fact(report, other->facts.items[i]);
	report->stopped |= other->stopped;
	if (report->diags.count > PPE_MAX_DIAGNOSTICS && other->errors)
		ppe_report_limit(report, ppe_span_at(0), "diagnostics", PPE_MAX_DIAGNOSTICS);
}

static int compare_diags(const void *left, const void *right)
{
	const struct ppe_diag *a = *(struct ppe_diag *const *)left;
	const struct ppe_diag *b = *(struct ppe_diag *const *)right;

	if (a->public.start != b->public.start)
		return a->public.start < b->public.start ? -1 : 1;
	return (a->order > b->order) - (a->order < b->order);
}

void ppe_report_sort(struct ppe_report *report)
{
	PPE_SORT(&report->diags, compare_diags);
}

const char *ppe_span_text(struct ppe_arena *arena, const char *text, struct ppe_span span)
{
	return text[span.end] ? ppe_strndup(arena, text + span.start, span.end - span.start) :
				text + span.start;
}

const char *ppe_span_shown(struct ppe_arena *arena, const char *text, struct ppe_span span)
{
	enum { MORE_THAN_SHOWN = 128 };

	if (span.end - span.start > MORE_THAN_SHOWN)
		span.end = span.start + MORE_THAN_SHOWN;
	return ppe_clipped(arena, ppe_span_text(arena, text, span));
}

void ppe_report_move(struct ppe_report *report, struct ppe_diag *diag, struct ppe_span span)
{
	diag->public.start = span.start;
	diag->public.end = span.end;
	diag->fixes = NULL;
	if (report->diags.count < PPE_MAX_DIAGNOSTICS || diag->public.severity == PPE_ERROR)
		list(report, diag);
}

void ppe_report_fact(struct ppe_report *report, struct ppe_fact fact)
{
	for (size_t i = 0; i < report->facts.count; i++) {
		const struct ppe_fact *known = &report->facts.items[i];

		if (ppe_equal(known->name, fact.name) &&
		    (!known->pmu || !fact.pmu || ppe_equal(known->pmu, fact.pmu)))
			return;
	}
	fact.value = ppe_escaped(report->arena, fact.value);
	fact.statement = ppe_escaped(report->arena, fact.statement);
	if (fact.source != PPE_FACT_ASSUMED)
		fact.help = NULL;
	PPE_PUSH(report->arena, &report->facts, fact);
}
