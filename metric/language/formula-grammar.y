/* The language of metrics' formulas. docs/metrics.md says what it means. */
%require "3.6"
%define api.pure full
%define api.prefix {ppe_formula_yy}
%define api.token.prefix {FORMULA_}
%define api.location.type {struct ppe_span}
%locations
%expect 0
%lex-param {void *scanner}
%parse-param {struct ppe_formula_parser *parser} {void *scanner}

%code requires {
#include "metric/language/parser.h"
}

%code provides {
int ppe_formula_yylex(PPE_FORMULA_YYSTYPE *value, PPE_FORMULA_YYLTYPE *span, void *scanner);
}

%code {

#define YYLLOC_DEFAULT(result, rhs, count) \
	((result) = (count) ? ppe_span_join(YYRHSLOC(rhs, 1), YYRHSLOC(rhs, count)) : \
			      ppe_span_at(YYRHSLOC(rhs, 0).end))
#define YYMALLOC(size) ppe_alloc(parser->arena, size)
#define YYFREE(block) ((void)(block))
#define YYINITDEPTH 64
#define YYMAXDEPTH 10000

#define LEAF(operation, span) ppe_formula_leaf(parser, PPE_OP_##operation, span)
#define BINARY(operation, left, right) ppe_formula_operator(parser, PPE_OP_##operation, left, right, 0)

static void yyerror(const struct ppe_span *span, struct ppe_formula_parser *parser, void *scanner,
		    const char *message)
{
	(void)scanner;
	if (strstr(message, "memory"))
		ppe_report_limit(parser->report, *span, "levels of a formula", YYMAXDEPTH);
	else
		ppe_formula_unexpected(parser);
}
}

%union {
	uint32_t node;
	struct ppe_formula_arguments arguments;
}

%token NUMBER NAME LITERAL IF ELSE

%left '|'
%left '^'
%left '&'
%left '<' '>'
%left '+' '-'
%left '*' '/' '%'
%precedence NEGATION

%type <node> choice value
%type <arguments> arguments

%%

formula	: choice
	;

choice	: value
	| value IF value ELSE choice	{ $$ = ppe_formula_operator(parser, PPE_OP_IF, $1, $3, $5); }
	;

value	: NUMBER			{ $$ = LEAF(NUMBER, @1); }
	| NAME				{ $$ = LEAF(NAME, @1); }
	| LITERAL			{ $$ = LEAF(LITERAL, @1); }
	| NAME '(' arguments ')'	{ $$ = ppe_formula_call(parser, @1, @$, $3); }
	| '(' choice ')'		{ $$ = $2; }
	| '-' value %prec NEGATION	{ $$ = BINARY(NEGATE, $2, 0); }
	| value '|' value		{ $$ = BINARY(OR, $1, $3); }
	| value '^' value		{ $$ = BINARY(XOR, $1, $3); }
	| value '&' value		{ $$ = BINARY(AND, $1, $3); }
	| value '<' value		{ $$ = BINARY(LESS, $1, $3); }
	| value '>' value		{ $$ = BINARY(GREATER, $1, $3); }
	| value '+' value		{ $$ = BINARY(ADD, $1, $3); }
	| value '-' value		{ $$ = BINARY(SUBTRACT, $1, $3); }
	| value '*' value		{ $$ = BINARY(MULTIPLY, $1, $3); }
	| value '/' value		{ $$ = BINARY(DIVIDE, $1, $3); }
	| value '%' value		{ $$ = BINARY(REMAINDER, $1, $3); }
	/* After a mistake between parentheses, the rest may hold another. */
	| '(' error ')'			{ $$ = LEAF(NAME, @$); }
	| NAME '(' error ')'		{ $$ = LEAF(NAME, @$); }
	;

arguments
	: choice			{ $$ = (struct ppe_formula_arguments){ $1, $1, 1 }; }
	| arguments ',' choice		{ $$ = (struct ppe_formula_arguments){ $1.first, $3, $1.count + 1 }; }
	;
