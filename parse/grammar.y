/* The event language. docs/grammar.md says what it means. */
%require "3.6"
%define api.pure full
%define api.prefix {ppe_yy}
%define api.token.prefix {TOKEN_}
%define api.location.type {struct ppe_span}
%locations
%expect 0
%lex-param {void *scanner}
%parse-param {struct ppe_parser *parser} {void *scanner}

%code requires {
#include "parse/parser.h"
}

%code provides {
int ppe_yylex(PPE_YYSTYPE *value, PPE_YYLTYPE *span, void *scanner);
}

%code {

#define YYLLOC_DEFAULT(result, rhs, count) \
	((result) = (count) ? ppe_span_join(YYRHSLOC(rhs, 1), YYRHSLOC(rhs, count)) : \
			      ppe_span_at(YYRHSLOC(rhs, 0).end))
#define YYMALLOC(size) ppe_alloc(parser->arena, size)
#define YYFREE(block) ((void)(block))

static const struct ppe_word no_word;

static void end_event(struct ppe_parser *parser, struct ppe_span span, const struct ppe_word *head,
		      const struct ppe_pair_list *parts, bool is_breakpoint)
{
	if (parts)
		ppe_build_tail(parser)->parts = parts->first;
	ppe_build_event(parser, span, *head, is_breakpoint);
}

static struct ppe_pair_list *add_part(struct ppe_parser *parser, struct ppe_pair_list *parts,
				      struct ppe_word name, struct ppe_word value)
{
	return ppe_build_list(parser, parts, ppe_build_pair(parser, name, value));
}

static struct ppe_word empty_word_after(struct ppe_span colon)
{
	return (struct ppe_word){ "", ppe_span_at(colon.end) };
}

static void yyerror(const struct ppe_span *span, struct ppe_parser *parser, void *scanner,
		    const char *message)
{
	(void)span;
	(void)scanner;
	(void)message;
	ppe_syntax_unexpected(parser);
}
}

%union {
	const struct ppe_word *word;
	struct ppe_pair *pair;
	struct ppe_pair_list *pairs; /* NULL if empty */
}

%token <word> WORD SINK LENGTH
%token BREAKPOINT LEADING_SLASH NEWLINE SEMICOLON
/* Commas between slashes are a token of their own, so that recovery never stops inside terms. */
%token OPEN CLOSE TERM_COMMA
/* The lexer supplies these where a line or a group ends too early. */
%token MISSING_SLASH MISSING_BRACE

%type <word> slashed_head group_end group_modifiers event_modifiers
%type <pair> pair term
%type <pairs> any_parts parts terms term_list

%%

/*
 * A reduction costs about as much as a token, so the usual forms of an event are spelt out in
 * `text`, `item` and `parts`. That gains 6% in `make bench`.
 */
text	: %empty
	| lines
	| lines comma
	| ended_lines
	;

lines	: item
	| lines comma item
	| ended_lines item
	;

ended_lines
	: newline
	| lines newline
	| lines comma newline
	| ended_lines newline
	;

newline	: NEWLINE { ppe_build_end_line(parser); yyerrok; }
	| SEMICOLON { ppe_build_semicolon_group(parser, @1); yyerrok; }
	;

list	: items
	| items comma
	;

items	: item
	| items comma item
	;

comma	: ',' { yyerrok; }
	;

item	: WORD { end_event(parser, @$, $1, NULL, false); }
	| WORD parts { end_event(parser, @$, $1, $2, false); }
	| WORD slashes { end_event(parser, @$, $1, NULL, false); }
	| WORD parts slashes { end_event(parser, @$, $1, $2, false); }
	| slashed_head any_parts any_slashes { end_event(parser, @$, $1, $2, false); }
	| BREAKPOINT WORD length any_parts any_slashes { end_event(parser, @$, $2, $4, true); }
	| group
	| error { parser->tail = NULL; }
	;

group	: group_start list group_end { ppe_build_close_group(parser, *$3, @$); }
	;

group_start
	: '{' { ppe_build_open_group(parser, no_word, @$); }
	| WORD '{' { ppe_build_open_group(parser, *$1, @$); }
	;

group_end
	: '}' group_modifiers { $$ = $2; }
	| MISSING_BRACE { ppe_syntax_unclosed_group(parser, @1); $$ = &no_word; }
	;

group_modifiers
	: %empty { $$ = &no_word; }
	| ':' WORD { $$ = $2; }
	;

slashed_head
	: LEADING_SLASH WORD { ppe_syntax_leading_slash(parser, @1); $$ = $2; }
	;

length	: %empty
	| LENGTH { ppe_build_tail(parser)->length = *$1; }
	;

any_parts
	: %empty { $$ = NULL; }
	| parts
	;

parts	: ':' WORD { $$ = add_part(parser, NULL, *$2, no_word); }
	| ':' WORD '=' WORD { $$ = add_part(parser, NULL, *$2, *$4); }
	| ':' { $$ = add_part(parser, NULL, empty_word_after(@1), no_word); }
	| parts ':' pair { $$ = ppe_build_list(parser, $1, $3); }
	| parts ':' { $$ = add_part(parser, $1, empty_word_after(@2), no_word); }
	;

any_slashes
	: %empty
	| slashes
	;

slashes	: OPEN terms CLOSE event_modifiers
		{
			struct ppe_event_tail *tail = ppe_build_tail(parser);

			tail->terms = $2 ? $2->first : NULL;
			tail->slashes = ppe_span_join(@1, @3);
			tail->modifiers = *$4;
		}
	| OPEN terms MISSING_SLASH
		{ ppe_syntax_unclosed_terms(parser, @$, $2 ? $2->first : NULL); }
	;

event_modifiers
	: group_modifiers
	| WORD
	;

terms	: %empty { $$ = NULL; }
	| term_list
	| term_list TERM_COMMA
	;

term_list
	: term { $$ = ppe_build_list(parser, NULL, $1); }
	| term_list TERM_COMMA { yyerrok; } term { $$ = ppe_build_list(parser, $1, $4); }
	;

term	: pair
	| SINK { $$ = ppe_build_pair(parser, *$1, no_word); $$->is_sink = true; }
	| error { $$ = NULL; }
	;

pair	: WORD { $$ = ppe_build_pair(parser, *$1, no_word); }
	| WORD '=' WORD { $$ = ppe_build_pair(parser, *$1, *$3); }
	;
