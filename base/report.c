#include "base/report.h"

#include "base/limits.h"
#include "base/text.h"

#define CODE_ROW(name, text, severity) { text, PPE_##severity },
static const struct {
	const char *text;
	enum ppe_severity severity;
} codes[] = { PPE_CODES(CODE_ROW) };

static struct ppe_finding *new_finding(struct ppe_report *report, enum ppe_code code,
				       struct ppe_span span, int error)
{
	struct ppe_finding *finding = PPE_NEW(report->arena, struct ppe_finding);

	finding->public.severity = codes[code].severity;
	finding->public.error_number = error;
	finding->public.code = codes[code].text;
	finding->public.message = "";
	finding->public.start = span.start;
	finding->public.end = span.end;
	finding->code = code;
	return finding;
}

static void **place_of(struct ppe_report *report, enum ppe_code code, struct ppe_span span,
		       int error)
{
	return ppe_map_at(report->arena, &report->seen,
			  (struct ppe_key){ code | (uint64_t)error << 32, span.start, span.end });
}

static struct ppe_finding *list(struct ppe_report *report, struct ppe_finding *finding)
{
	finding->order = report->findings.count;
	PPE_PUSH(report->arena, &report->findings, finding);
	report->errors += finding->public.severity == PPE_ERROR;
	return finding;
}

/* NULL if the report has it already. */
static struct ppe_finding *add(struct ppe_report *report, enum ppe_code code, struct ppe_span span)
{
	void **seen = place_of(report, code, span, 0);

	if (*seen)
		return NULL;
	*seen = new_finding(report, code, span, 0);
	return list(report, *seen);
}

void ppe_report_limit(struct ppe_report *report, struct ppe_span span, const char *what, int limit)
{
	struct ppe_finding *finding = report->stopped ? NULL : add(report, PPE_CODE_LIMIT, span);

	if (finding)
		finding->public.message =
			ppe_sprintf(report->arena, "past the limit of %d %s", limit, what);
	report->stopped = true;
}

struct ppe_finding *ppe_report(struct ppe_report *report, enum ppe_code code, struct ppe_span span,
			       const char *format, ...)
{
	struct ppe_finding *finding;
	va_list arguments;

	if (report->findings.count >= PPE_MAX_DIAGNOSTICS) {
		/* Only errors fail a string: a long but valid one just loses its later remarks. */
		if (codes[code].severity == PPE_ERROR)
			ppe_report_limit(report, span, "diagnostics", PPE_MAX_DIAGNOSTICS);
		return NULL;
	}
	finding = report->stopped ? NULL : add(report, code, span);
	if (!finding || report->quiet)
		return NULL;
	va_start(arguments, format);
	finding->public.message =
		ppe_escaped(report->arena, ppe_vsprintf(report->arena, format, arguments));
	va_end(arguments);
	return finding;
}

struct ppe_finding *ppe_report_verdict(struct ppe_report *report, enum ppe_code code,
				       struct ppe_span span, int error, bool in_doubt,
				       const char *message, struct ppe_finding **own)
{
	void **seen = place_of(report, code, span, in_doubt ? -1 : error);
	struct ppe_finding *listed = *seen;

	message = ppe_escaped(report->arena, message);
	if (listed && ppe_equal(listed->public.message, message)) {
		*own = listed;
		return NULL;
	}
	*own = new_finding(report, code, span, in_doubt ? 0 : error);
	if (in_doubt)
		(*own)->public.severity = PPE_NOTE;
	(*own)->public.message = message;
	if (listed)
		return NULL;
	*seen = *own;
	if (report->findings.count >= PPE_MAX_DIAGNOSTICS)
		return NULL;
	list(report, *own);
	return report->quiet ? NULL : *own;
}

void ppe_report_help(struct ppe_report *report, struct ppe_finding *finding, const char *format,
		     ...)
{
	va_list arguments;

	if (!finding)
		return;
	va_start(arguments, format);
	finding->public.help =
		ppe_escaped(report->arena, ppe_vsprintf(report->arena, format, arguments));
	va_end(arguments);
}

static void add_fix(struct ppe_report *report, struct ppe_finding *finding, struct ppe_fix fix,
		    bool is_fallback)
{
	struct ppe_fix_link **last;

	if (!finding || !fix.text)
		return;
	for (last = &finding->fixes; *last; last = &(*last)->next) {
		const struct ppe_fix *other = &(*last)->fix;

		if (other->start == fix.start && other->end == fix.end &&
		    !strcmp(other->text, fix.text))
			return;
	}
	if (fix.reason)
		fix.reason = ppe_escaped(report->arena, fix.reason);
	*last = PPE_NEW(report->arena, struct ppe_fix_link);
	(*last)->fix = fix;
	(*last)->is_fallback = is_fallback;
}

void ppe_report_fix(struct ppe_report *report, struct ppe_finding *finding, struct ppe_span span,
		    const char *text, const char *reason)
{
	add_fix(report, finding, (struct ppe_fix){ span.start, span.end, text, reason, false },
		false);
}

void ppe_report_certain_fix(struct ppe_report *report, struct ppe_finding *finding,
			    struct ppe_span span, const char *text, const char *reason)
{
	add_fix(report, finding, (struct ppe_fix){ span.start, span.end, text, reason, true },
		false);
}

void ppe_report_fallback_fix(struct ppe_report *report, struct ppe_finding *finding,
			     struct ppe_span span, const char *text, const char *reason)
{
	add_fix(report, finding, (struct ppe_fix){ span.start, span.end, text, reason, false },
		true);
}

void ppe_report_similar(struct ppe_report *report, struct ppe_finding *finding,
			struct ppe_span span, const struct ppe_similar *search)
{
	for (size_t i = 0; i < search->count; i++)
		ppe_report_fix(report, finding, span, search->best[i], NULL);
}

struct ppe_finding *ppe_report_again(struct ppe_report *report, const struct ppe_finding *found,
				     struct ppe_span span)
{
	struct ppe_finding *finding =
		ppe_report(report, found->code, span, "%s", found->public.message);

	if (finding) {
		finding->public.help = found->public.help;
		finding->need = found->need;
	}
	return finding;
}

void ppe_report_take(struct ppe_report *report, const struct ppe_report *other)
{
	for (size_t i = 0; i < other->findings.count; i++)
		list(report, memcpy(PPE_NEW(report->arena, struct ppe_finding),
				    other->findings.items[i], sizeof(struct ppe_finding)));
	report->stopped |= other->stopped;
}

static int compare_findings(const void *left, const void *right)
{
	const struct ppe_finding *a = *(struct ppe_finding *const *)left;
	const struct ppe_finding *b = *(struct ppe_finding *const *)right;

	if (a->public.start != b->public.start)
		return a->public.start < b->public.start ? -1 : 1;
	return (a->order > b->order) - (a->order < b->order);
}

void ppe_report_sort(struct ppe_report *report)
{
	PPE_SORT(&report->findings, compare_findings);
}
