#include "parse/parse.h"

#include "grammar.h"
#include "parse/lexer.h"

struct ppe_event_node *ppe_parse(struct ppe_report *report, struct ppe_string *string,
				 uint64_t flags)
{
	const char *text = string->text;
	const struct ppe_span span = string->span;
	struct ppe_parser parser = { .arena = report->arena,
				     .report = report,
				     .text = text,
				     .offset = span.start,
				     .token.span = ppe_span_at(span.start),
				     .length = span.end,
				     .flags = span.start || !(flags & PPE_LINES) ?
						      flags & ~(uint64_t)PPE_SEMICOLONS :
						      flags };
	const char *nul = memchr(text + span.start, '\0', span.end - span.start);
	const size_t earlier_errors = report->errors;

	string->tree = NULL;
	if (nul) {
		ppe_report(report, PPE_CODE_STRAY_CHARACTER, ppe_span_at(nul - text),
			   "stray NUL byte; is the text UTF-16, or binary?");
		return NULL;
	}
	ppe_lexer_start(&parser);
	ppe_yyparse(&parser, parser.scanner);
	if (!parser.first && report->errors == earlier_errors)
		ppe_report(report, PPE_CODE_EMPTY_EVENT, ppe_span_at(span.start),
			   "no event is given");
	if (report->stopped)
		return NULL;
	string->tree = parser.first;
	return parser.first;
}
