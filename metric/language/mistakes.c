#include "metric/language/mistakes.h"

#include "base/escape.h"
#include "base/text.h"
#include "parse/mistakes.h"

#define HOW_EVENTS_ARE_WRITTEN "in a formula, an event has '@' for '/', as in cpu@event=0x3c@"

static const char *shown(const struct ppe_formula_parser *parser, struct ppe_span span)
{
	return ppe_clipped(parser->arena, ppe_formula_text(parser, span));
}

static bool ends_value(enum ppe_formula_part part)
{
	return part == PPE_PART_NAME || part == PPE_PART_VALUE || part == PPE_PART_CLOSE;
}

static void explain_missing_value(struct ppe_formula_parser *parser)
{
	const struct ppe_formula_token token = parser->token, previous = parser->previous;
	struct ppe_report *report = parser->report;
	struct ppe_diag *diag;

	if (previous.part == PPE_PART_EDGE && token.part == PPE_PART_EDGE) {
		ppe_report(report, PPE_CODE_SYNTAX, token.span, "the formula is empty");
		return;
	}
	if (previous.part == PPE_PART_EDGE) {
		diag = ppe_report(report, PPE_CODE_SYNTAX, token.span,
				  "a value is missing before '%s'", shown(parser, token.span));
		ppe_report_fix(report, diag, token.span, "", NULL);
		return;
	}
	diag = ppe_report(report, PPE_CODE_SYNTAX, previous.span, "a value is missing after '%s'",
			  shown(parser, previous.span));
	if (parser->text[previous.span.start] == '/' && previous.span.start &&
	    !ppe_is_space(parser->text[previous.span.start - 1]))
		ppe_report_help(report, diag, HOW_EVENTS_ARE_WRITTEN);
	else if (previous.part == PPE_PART_OPERATOR || previous.part == PPE_PART_COMMA)
		ppe_report_fix(report, diag, previous.span, "", NULL);
}

static void explain_end_of_level(struct ppe_formula_parser *parser)
{
	const struct ppe_formula_level *level = &parser->levels.items[parser->levels.count - 1];
	const struct ppe_formula_token token = parser->token;
	struct ppe_report *report = parser->report;

	if (level->lone_if.end)
		ppe_report_help(
			report,
			ppe_report(report, PPE_CODE_SYNTAX, level->lone_if,
				   "this 'if' has no 'else'"),
			"a choice is written A if CONDITION else B, and one in a condition needs parentheses");
	else if (token.part == PPE_PART_EDGE)
		ppe_report_fix(report,
			       ppe_report(report, PPE_CODE_SYNTAX, level->open,
					  "this '(' is never closed"),
			       token.span, ")", NULL);
	else if (token.part == PPE_PART_CLOSE)
		ppe_report_fix(
			report,
			ppe_report(report, PPE_CODE_SYNTAX, token.span, "this ')' closes nothing"),
			token.span, "", NULL);
	else if (token.part == PPE_PART_ELSE)
		ppe_report(report, PPE_CODE_SYNTAX, token.span, "this 'else' has no 'if'");
	else
		ppe_report(report, PPE_CODE_SYNTAX, token.span,
			   "a comma belongs only between the values of a function");
}

void ppe_formula_unexpected(struct ppe_formula_parser *parser)
{
	const struct ppe_formula_token token = parser->token, previous = parser->previous;

	/* What the lexer has reported is enough to explain the tokens next to it. */
	if (parser->report->stopped ||
	    (parser->explained_end && parser->explained_end >= previous.span.start))
		return;
	if (!ends_value(previous.part))
		explain_missing_value(parser);
	else if (token.part == PPE_PART_NAME || token.part == PPE_PART_VALUE ||
		 token.part == PPE_PART_OPEN)
		ppe_report(parser->report, PPE_CODE_SYNTAX, token.span,
			   "an operator is missing between '%s' and '%s'",
			   shown(parser, previous.span), shown(parser, token.span));
	else
		explain_end_of_level(parser);
}

void ppe_formula_foreign_operator(struct ppe_formula_parser *parser, struct ppe_span span)
{
	const char *written = shown(parser, span);
	struct ppe_report *report = parser->report;
	struct ppe_diag *diag = ppe_report(report, PPE_CODE_FOREIGN_SYNTAX, span,
					   "a formula has no operator '%s'", written);

	parser->explained_end = span.end;
	if (*written == '&' || *written == '|')
		ppe_report_certain_fix(report, diag, span, written + 1, NULL);
	else if (*written == '?' || *written == ':')
		ppe_report_help(report, diag, "a choice is written A if CONDITION else B");
	else if (!written[1])
		ppe_report_help(report, diag, HOW_EVENTS_ARE_WRITTEN);
	else
		ppe_report_help(report, diag, "the operators are + - * / %% < > & | and ^");
}

bool ppe_formula_stray(struct ppe_formula_parser *parser, struct ppe_span span)
{
	enum { TIMES_SIGN = 0xd7, DIVISION_SIGN = 0xf7 };
	struct ppe_report *report = parser->report;
	const char *plain = NULL;
	uint32_t c;

	if (ppe_utf8_decode(parser->text + span.start, &c))
		plain = c == TIMES_SIGN ? "*" : c == DIVISION_SIGN ? "/" : ppe_plain_form(c);
	parser->explained_end = span.end;
	if (plain)
		ppe_report_certain_fix(
			report,
			ppe_report(report, PPE_CODE_PASTED_CHARACTER, span,
				   "'%s' (U+%04X) is not ASCII; was it pasted from a web page?",
				   shown(parser, span), c),
			span, plain, NULL);
	else
		ppe_report_fix(report,
			       ppe_report(report, PPE_CODE_STRAY_CHARACTER, span, "stray '%s'",
					  shown(parser, span)),
			       span, "", NULL);
	return plain && *plain && strchr("-*/", *plain);
}
