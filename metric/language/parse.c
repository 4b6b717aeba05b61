/* The formula grammar's actions, its messages, and the entry to its parser. */
#include "base/escape.h"
#include "formula-grammar.h"
#include "metric/language/parser.h"
#include "parse/parser.h"

#include <math.h>

static const struct function {
	const char *name;
	enum ppe_operation operation;
	const char *takes;
} functions[] = {
	{ "min", PPE_OP_MIN, "two values" },
	{ "max", PPE_OP_MAX, "two values" },
	{ "d_ratio", PPE_OP_RATIO, "two values" },
	{ "has_event", PPE_OP_HAS_EVENT, "one event" },
	{ "source_count", PPE_OP_SOURCE_COUNT, "one event" },
	{ "aggr_nr", PPE_OP_AGGR_NR, "one event" },
	{ "strcmp_cpuid_str", PPE_OP_IS_CPU, "the identity of one CPU" },
};

static uint32_t add_node(struct ppe_formula_parser *parser, struct ppe_formula_node node)
{
	PPE_PUSH(parser->arena, &parser->formula, node);
	return parser->formula.count - 1;
}

uint32_t ppe_formula_leaf(struct ppe_formula_parser *parser, enum ppe_operation operation,
			  struct ppe_span span)
{
	struct ppe_formula_node node = { .operation = operation,
					 .span = span,
					 .name = ppe_formula_text(parser, span),
					 .number = NAN };

	if (operation == PPE_OP_NUMBER && !ppe_equal(node.name, "NaN") &&
	    !ppe_scan_real(node.name, &node.number))
		ppe_report(parser->report, PPE_CODE_BAD_VALUE, span, "this number is too large");
	return add_node(parser, node);
}

uint32_t ppe_formula_operator(struct ppe_formula_parser *parser, enum ppe_operation operation,
			      uint32_t first, uint32_t second, uint32_t third)
{
	return add_node(parser, (struct ppe_formula_node){ .operation = operation,
							   .operands = { first, second, third } });
}

static void report_unknown(struct ppe_formula_parser *parser, const char *name,
			   struct ppe_span span)
{
	struct ppe_diag *diag =
		ppe_report(parser->report, PPE_CODE_SYNTAX, span, "there is no function '%s'",
			   ppe_clipped(parser->arena, name));
	struct ppe_buffer names = { .arena = parser->arena };
	struct ppe_similar similar = ppe_similar_to(name);

	for (size_t i = 0; i < PPE_COUNT(functions); i++) {
		ppe_similar_offer(&similar, functions[i].name);
		ppe_append_item(&names, ", ", functions[i].name);
	}
	ppe_report_similar(parser->report, diag, span, &similar);
	ppe_report_help(parser->report, diag, "the functions are %s", names.data);
}

uint32_t ppe_formula_call(struct ppe_formula_parser *parser, struct ppe_span name,
			  struct ppe_span whole, struct ppe_formula_arguments arguments)
{
	struct ppe_formula_node *first = &parser->formula.items[arguments.first];
	const char *called = ppe_formula_text(parser, name);

	for (const struct function *function = functions;
	     function < functions + PPE_COUNT(functions); function++) {
		bool takes_name = !ppe_operand_count(function->operation);

		if (!ppe_equal(called, function->name))
			continue;
		if (!takes_name && arguments.count == 2)
			return ppe_formula_operator(parser, function->operation, arguments.first,
						    arguments.last, 0);
		if (takes_name && arguments.count == 1 && first->operation == PPE_OP_NAME)
			first->operation = function->operation;
		else
			ppe_report_help(
				parser->report,
				ppe_report(parser->report, PPE_CODE_SYNTAX, whole, "%s takes %s",
					   called, function->takes),
				"%s",
				first->operation == PPE_OP_SUBTRACT && takes_name ?
					"in a formula '-' subtracts, so in a name it is written '\\-'" :
					"docs/metrics.md describes each function");
		return arguments.last;
	}
	report_unknown(parser, called, name);
	return arguments.last;
}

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

	/* A token next to a mistake that the lexer has reported needs no message of its own. */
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

/* Trying a fix parses the formula again, so this bounds its length times its mistakes. */
enum { MOST_TRIED = 1 << 16 };

static struct ppe_formula parse(struct ppe_report *report, const char *text)
{
	struct ppe_formula_parser parser = { .arena = report->arena,
					     .report = report,
					     .text = text };

	ppe_formula_lexer_start(&parser);
	ppe_formula_yyparse(&parser, parser.scanner);
	return report->errors ? (struct ppe_formula){ 0 } : parser.formula;
}

static bool removes_a_mistake(const struct ppe_report *report, const char *text,
			      const struct ppe_fix *fix)
{
	struct ppe_report after = { .arena = report->arena, .quiet = true };

	parse(&after, ppe_sprintf(report->arena, "%.*s%s%s", (int)fix->start, text, fix->text,
				  text + fix->end));
	return after.errors < report->errors;
}

struct ppe_formula ppe_parse_formula(struct ppe_report *report, const char *text)
{
	const struct ppe_formula formula = parse(report, text);
	const bool may_try = report->errors && strlen(text) <= MOST_TRIED / report->errors;

	for (size_t i = 0; i < report->diags.count; i++) {
		for (struct ppe_fix_link **link = &report->diags.items[i]->fixes; *link;) {
			if (may_try && removes_a_mistake(report, text, &(*link)->fix))
				link = &(*link)->next;
			else
				*link = (*link)->next;
		}
	}
	return formula;
}
