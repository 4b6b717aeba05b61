%top{
#include "metric/language/parser.h"
#include "formula-grammar.h"

#include <errno.h>

#define YYSTYPE PPE_FORMULA_YYSTYPE
#define YYLTYPE PPE_FORMULA_YYLTYPE
}

%option reentrant bison-bridge bison-locations prefix="ppe_formula_yy"
%option extra-type="struct ppe_formula_parser *"
%option 8bit never-interactive nodefault warn nounistd
%option noyywrap noinput nounput noyyalloc noyyrealloc noyyfree
%option noyyget_in noyyset_in noyyget_out noyyset_out noyyget_text noyyget_leng noyyget_debug
%option noyyset_debug noyyget_lineno noyyset_lineno noyyget_column noyyset_column
%option noyyget_lval noyyset_lval noyyget_lloc noyyset_lloc noyy_scan_bytes noyy_scan_string

%{
/* Flex would print and exit. Its memory is the arena's, so unwinding leaks nothing. */
#define YY_FATAL_ERROR(message) \
	((void)yy_fatal_error, ppe_throw(yyget_extra(yyscanner)->arena, ENOMEM, "%s", message))
/* An unoptimised build keeps flex's unused yy_fatal_error(), which must not link to these. */
#define fprintf(stream, format, message) ((void)(message))
#define exit(status) __builtin_trap()
#define YY_INPUT(buffer, result, size) ((result) = 0)
#define YY_USER_ACTION \
	yylloc->start = parser->offset; \
	yylloc->end = parser->offset += yyleng;

#define EMIT(part, token) return advance(parser, PPE_PART_##part, *yylloc), token

static void advance(struct ppe_formula_parser *parser, enum ppe_formula_part part,
		    struct ppe_span span)
{
	const struct ppe_formula_token passed = parser->token;
	struct ppe_formula_level *level = &parser->levels.items[parser->levels.count - 1];

	if (passed.part == PPE_PART_OPEN)
		PPE_PUSH(parser->arena, &parser->levels, ((struct ppe_formula_level){ .open = passed.span }));
	else if (passed.part == PPE_PART_CLOSE)
		parser->levels.count -= parser->levels.count > 1;
	else if (passed.part == PPE_PART_IF)
		level->lone_if = passed.span;
	else if (passed.part == PPE_PART_ELSE)
		level->lone_if = ppe_span_at(0);
	parser->previous = passed;
	parser->token = (struct ppe_formula_token){ part, span };
}
%}

name_char	[0-9a-zA-Z_.:?]|\\+[-,=]
mantissa	[0-9]+"."?[0-9]*|"."[0-9]+

%%

	struct ppe_formula_parser *parser = yyextra;

	if (parser->report->stopped)
		return FORMULA_YYEOF;

[ \t\r\n\v\f]+	;

"if"		EMIT(IF, FORMULA_IF);
"else"		EMIT(ELSE, FORMULA_ELSE);
({mantissa})([eE][-+]?[0-9]+)?|"NaN"	EMIT(VALUE, FORMULA_NUMBER);
"#"[0-9a-zA-Z_.]+	EMIT(VALUE, FORMULA_LITERAL);

"?"|":"		{ ppe_formula_foreign_operator(parser, *yylloc); EMIT(OPERATOR, '+'); }

	/* Between two at signs, nothing needs its backslash. */
({name_char})+"@"({name_char}|[-,=])*"@"({name_char})*	|
({name_char}|"@")+	EMIT(NAME, FORMULA_NAME);

[-+*/%<>&|^]	EMIT(OPERATOR, yytext[0]);
"("		EMIT(OPEN, '(');
")"		EMIT(CLOSE, ')');
","		EMIT(COMMA, ',');

"&&"|"||"|"**"|[<>=!]?"="	{
			ppe_formula_foreign_operator(parser, *yylloc);
			EMIT(OPERATOR, '+');
		}

[\xc2-\xf4][\x80-\xbf]{1,3}|.	{
			if (ppe_formula_stray(parser, *yylloc))
				EMIT(OPERATOR, '-');
		}

<<EOF>>		{ *yylloc = ppe_span_at(parser->token.span.end); EMIT(EDGE, FORMULA_YYEOF); }

%%

#undef fprintf
#undef exit

/* Flex scans in place, and needs two NULs at the end. */
void ppe_formula_lexer_start(struct ppe_formula_parser *parser)
{
	size_t length = strlen(parser->text);
	char *buffer = memcpy(ppe_zalloc(parser->arena, length + 2), parser->text, length);

	PPE_PUSH(parser->arena, &parser->levels, (struct ppe_formula_level){ 0 });
	yylex_init_extra(parser, &parser->scanner);
	yy_scan_buffer(buffer, length + 2, parser->scanner);
}

void *yyalloc(yy_size_t size, yyscan_t scanner)
{
	return ppe_alloc(yyget_extra(scanner)->arena, size);
}

/* Flex regrows only buffers that it fills itself and its stack of them, and we use neither. */
void *yyrealloc(void *block, yy_size_t size, yyscan_t scanner)
{
	(void)block;
	ppe_throw(yyget_extra(scanner)->arena, ENOMEM, "the scanner asked for %zu bytes", size);
}

void yyfree(void *block, yyscan_t scanner)
{
	(void)block;
	(void)scanner;
}
