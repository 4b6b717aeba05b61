#include "parse/parse.h"

#include "grammar.h"
#include "parse/lexer.h"

struct ppe_event_node *ppe_parse(struct ppe_report *report, const char *text, size_t length,
				 uint64_t flags)
{
	struct ppe_parser parser = { .arena = report->arena,
				     .report = report,
				     .text = text,
				     .length = length,
				     .flags = flags };
	const char *nul = memchr(text, '\0', length);

	if (nul) {
		ppe_report(report, PPE_CODE_STRAY_CHARACTER, ppe_span_at(nul - text),
			   "stray NUL byte; is the text UTF-16, or binary?");
		return NULL;
	}
	ppe_lexer_start(&parser);
	ppe_yyparse(&parser, parser.scanner);
	if (!parser.first && !report->errors)
		ppe_report(report, PPE_CODE_EMPTY_EVENT, ppe_span_at(0), "no event is given");
	return report->stopped ? NULL : parser.first;
}
