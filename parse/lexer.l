%top{
#include "parse/parser.h"
#include "base/escape.h"
#include "base/text.h"
#include "grammar.h"

#include <errno.h>

#define YYSTYPE PPE_YYSTYPE
#define YYLTYPE PPE_YYLTYPE
}

%option reentrant bison-bridge bison-locations prefix="ppe_yy" extra-type="struct ppe_parser *"
%option 8bit full never-interactive nodefault warn nounistd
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
	span.start = parser->offset; \
	span.end = parser->offset += yyleng;

#define EMIT(token) return emit(parser, PPE_TOKEN_##token, *yylloc = span), TOKEN_##token
#define EMIT_PUNCTUATION(character) return emit(parser, character, *yylloc = span)
#define EMIT_WORD(token, skip, drop) \
	do { \
		yylval->word = new_word(parser, yytext + (skip), yyleng - (skip) - (drop), span); \
		EMIT(token); \
	} while (0)

/* Puts the match back, to be read again after a token that stands for something missing. */
#define PUT_BACK() \
	do { \
		parser->offset = span.start; \
		yyless(0); \
		span = ppe_span_at(parser->token.span.end); \
	} while (0)
/* Closes what is still open, one token to a call. */
#define END_OF_TEXT() \
	do { \
		span = ppe_span_at(parser->token.span.end); \
		if (YY_START == TERMS) { \
			BEGIN(EVENT); \
			EMIT(MISSING_SLASH); \
		} \
		if (parser->open_braces) { \
			parser->open_braces--; \
			EMIT(MISSING_BRACE); \
		} \
		EMIT(YYEOF); \
	} while (0)
/* Closes what is still open before a token that ends a line, one token to a call. */
#define END_OF_LINE() \
	do { \
		if (YY_START == TERMS) { \
			PUT_BACK(); \
			BEGIN(EVENT); \
			EMIT(MISSING_SLASH); \
		} \
		if (parser->open_braces) { \
			PUT_BACK(); \
			parser->open_braces--; \
			EMIT(MISSING_BRACE); \
		} \
		BEGIN(INITIAL); \
	} while (0)
/* For something that stands in a comma's place. */
#define EMIT_COMMA() \
	do { \
		if (YY_START == TERMS) \
			EMIT(TERM_COMMA); \
		BEGIN(INITIAL); \
		EMIT_PUNCTUATION(','); \
	} while (0)
/* After the first word of an event, a slash opens terms. */
#define ADVANCE() \
	do { \
		if (YY_START == INITIAL) \
			BEGIN(EVENT); \
	} while (0)

static const struct ppe_word *new_word(struct ppe_parser *parser, const char *text, size_t length,
				       struct ppe_span span)
{
	struct ppe_word *word = ppe_alloc(parser->arena, sizeof(*word));

	*word = (struct ppe_word){ ppe_strndup(parser->arena, text, length), span };
	return word;
}

/* Whether the brace just read is closed before a semicolon or another group comes. */
static bool is_closed(const struct ppe_parser *parser)
{
	for (size_t at = parser->offset; at < parser->length; at++) {
		const char *text = parser->text + at;

		if (strchr("{};", *text))
			return *text == '}';
		if (*text == '#' && parser->flags & PPE_COMMENTS)
			at += strcspn(text, "\r\n");
		else if (*text == '\'')
			at += 1 + strcspn(text + 1, "'\n");
	}
	return false;
}

static int emit(struct ppe_parser *parser, int kind, struct ppe_span span)
{
	parser->previous = parser->token;
	parser->token = (struct ppe_token){ kind, span };
	return kind;
}
%}

/* INITIAL is the start of an event; ADDRESS lasts while a breakpoint may take a length. */
%s EVENT ADDRESS TERMS

blank		[ \t\r\v\f]
name_char	[a-zA-Z0-9_*?.\[\]!\-]
metric_word	({name_char}|\\-)+
other_char	[^ \t\r\v\f\n,;{}/:='#]
wrong_quote	\"|\xe2\x80[\x98\x99\x9c\x9d]
wrongly_quoted	[^\"\n\xe2]|\xe2\x80[\x90-\x95]

%%

	struct ppe_parser *parser = yyextra;
	struct ppe_span span;

	if (parser->report->stopped)
		return TOKEN_YYEOF;
	if (parser->resume) {
		BEGIN(parser->resume == PPE_RESUME_IN_TERMS ? TERMS : EVENT);
		parser->resume = PPE_RESUME_AS_BEFORE;
	}

[ \t\v\f]+	;

"#"[^\r\n]*	{
			if (!(parser->flags & PPE_COMMENTS)) {
				yyless(1 + strcspn(yytext + 1, " \t,{}/:="));
				span.end = parser->offset = span.start + yyleng;
				ppe_syntax_bad_word(parser, span);
				ADVANCE();
				EMIT_WORD(WORD, 0, 0);
			}
		}

[\r\n]({blank}|\n)*	{
			const bool is_file = parser->flags & PPE_SEMICOLONS;
			const int latest = parser->token.kind, next = parser->text[parser->offset];

			/* In a file, a group may have a line for each member, with or without commas. */
			if (parser->braces_span_lines) {
				if (latest != '{' && latest != ',' && latest != PPE_TOKEN_TERM_COMMA &&
				    !strchr(",}#", next))
					EMIT_COMMA();
			} else if (is_file && (latest == PPE_TOKEN_TERM_COMMA || (next == ',' && latest != ','))) {
				/* The line goes on. */
			} else if (parser->flags & PPE_LINES) {
				span.end = span.start + 1;
				END_OF_LINE();
				EMIT(NEWLINE);
			}
		}

";"		{
			if (parser->flags & PPE_SEMICOLONS) {
				END_OF_LINE();
				EMIT(SEMICOLON);
			}
			ppe_syntax_semicolon(parser, span);
		EMIT_COMMA();
		}

<TERMS>{
"/"		{ BEGIN(EVENT); EMIT(CLOSE); }
","		EMIT(TERM_COMMA);
[{}]		{ PUT_BACK(); BEGIN(EVENT); EMIT(MISSING_SLASH); }
({name_char}|:)+	EMIT_WORD(WORD, 0, 0);
"@"{name_char}+("="({name_char}|:)+)?	EMIT_WORD(SINK, 1, 0);
}

<INITIAL>{
"/"		EMIT(LEADING_SLASH);
{metric_word}"@"([^@{}/ \t\r\n\\]|\\.)+"@"[a-zA-Z]*	{
			ppe_syntax_metric_spelling(parser, span);
			ADVANCE();
			EMIT_WORD(WORD, 0, 0);
		}
"mem"{blank}*":"{blank}*[0-9]	{
			yyless(yyleng - 1);
			span.end = --parser->offset;
			BEGIN(ADDRESS);
			EMIT(BREAKPOINT);
		}
}

<ADDRESS>"/"{blank}*[0-9]{name_char}*	{
			size_t skip = 1 + strspn(yytext + 1, " \t\r\v\f");

			span.start += skip;
			BEGIN(EVENT);
			EMIT_WORD(LENGTH, skip, 0);
		}

"/"		{ BEGIN(TERMS); EMIT(OPEN); }
","		{ BEGIN(INITIAL); EMIT_PUNCTUATION(','); }
"{"		{
			parser->open_braces++;
			parser->braces_span_lines = parser->flags & PPE_SEMICOLONS && is_closed(parser);
			BEGIN(INITIAL);
			EMIT_PUNCTUATION('{');
		}
"}"		{
			parser->open_braces -= parser->open_braces > 0;
			parser->braces_span_lines = false;
			BEGIN(EVENT);
			EMIT_PUNCTUATION('}');
		}
[:=]		EMIT_PUNCTUATION(yytext[0]);

{name_char}+	{ ADVANCE(); EMIT_WORD(WORD, 0, 0); }

"'"[^'\n]*"'"	{
			if (yyleng == 2 || ppe_escape_into(yytext, 0, NULL, 0) != (size_t)yyleng)
				ppe_syntax_bad_word(parser, span);
			ADVANCE();
			EMIT_WORD(WORD, 1, 1);
		}

{wrong_quote}{wrongly_quoted}*{wrong_quote}	{
			ppe_syntax_wrong_quotes(parser, span);
			ADVANCE();
			EMIT_WORD(WORD, 0, 0);
		}

{other_char}+	{
			ppe_syntax_bad_word(parser, span);
			ADVANCE();
			EMIT_WORD(WORD, 0, 0);
		}

"'"{name_char}*	{
			ppe_syntax_unclosed_quote(parser, span);
			ADVANCE();
			EMIT_WORD(WORD, 1, 0);
		}

<<EOF>>		END_OF_TEXT();

%%

#undef fprintf
#undef exit

/* Flex scans in place, and needs two NULs at the end. */
void ppe_lexer_start(struct ppe_parser *parser)
{
	size_t length = parser->length - parser->offset;
	char *buffer = ppe_zalloc(parser->arena, length + 2);

	memcpy(buffer, parser->text + parser->offset, length);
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
