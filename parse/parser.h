/* What the lexer, the grammar and their helpers share. */
#ifndef PPE_PARSE_PARSER_H
#define PPE_PARSE_PARSER_H

#include "parse/tree.h"

/* The grammar's tokens, for the code that explains mistakes. Punctuation stands for itself. */
enum ppe_token_kind {
	PPE_TOKEN_YYEOF,
	PPE_TOKEN_WORD = 256,
	PPE_TOKEN_SINK,
	PPE_TOKEN_LENGTH,
	PPE_TOKEN_BREAKPOINT,
	PPE_TOKEN_LEADING_SLASH,
	PPE_TOKEN_NEWLINE,
	PPE_TOKEN_SEMICOLON,
	PPE_TOKEN_OPEN,
	PPE_TOKEN_CLOSE,
	PPE_TOKEN_TERM_COMMA,
	PPE_TOKEN_MISSING_SLASH,
	PPE_TOKEN_MISSING_BRACE,
};

struct ppe_token {
	int kind;
	struct ppe_span span;
};

struct ppe_pair_list {
	struct ppe_pair *first, *last;
	size_t count;
};

struct ppe_parser {
	struct ppe_arena *arena;
	struct ppe_report *report;
	const char *text;
	size_t length;
	uint64_t flags;
	void *scanner;

	uint32_t offset;
	struct ppe_token token, previous; /* the last two that were read */
	unsigned int open_braces;
	bool braces_span_lines;
	/* After a mistake: whether the lexer goes on between slashes or outside them. */
	enum { PPE_RESUME_AS_BEFORE, PPE_RESUME_IN_TERMS, PPE_RESUME_IN_EVENT } resume;

	struct ppe_event_node *first, *last;
	size_t event_count;
	struct ppe_event_node *ungrouped; /* the first that a semicolon would group */
	bool line_has_braces;
	struct ppe_event_tail *tail; /* of the event being read; NULL until it needs one */
	struct ppe_group_node *group;
	unsigned int nesting;
	uint32_t error_end; /* one past the start of the latest mistake; 0 if none */
};

/* ---- parse.c ---- */

struct ppe_event_tail *ppe_build_tail(struct ppe_parser *parser);
struct ppe_pair *ppe_build_pair(struct ppe_parser *parser, struct ppe_word name,
				struct ppe_word value);
struct ppe_pair_list *ppe_build_list(struct ppe_parser *parser, struct ppe_pair_list *list,
				     struct ppe_pair *pair);
void ppe_build_event(struct ppe_parser *parser, struct ppe_span span, struct ppe_word head,
		     bool is_breakpoint);
void ppe_build_open_group(struct ppe_parser *parser, struct ppe_word name, struct ppe_span span);
void ppe_build_close_group(struct ppe_parser *parser, struct ppe_word modifiers,
			   struct ppe_span span);
void ppe_build_end_line(struct ppe_parser *parser);
/* Makes a group of the events since the last semicolon, as PerfSpect's files have it. */
void ppe_build_semicolon_group(struct ppe_parser *parser, struct ppe_span semicolon);

/* ---- mistakes.c ---- */

void ppe_syntax_unexpected(struct ppe_parser *parser);
void ppe_syntax_bad_word(struct ppe_parser *parser, struct ppe_span span);
void ppe_syntax_wrong_quotes(struct ppe_parser *parser, struct ppe_span span);
void ppe_syntax_unclosed_quote(struct ppe_parser *parser, struct ppe_span span);
void ppe_syntax_unclosed_terms(struct ppe_parser *parser, struct ppe_span slashes,
			       const struct ppe_pair *terms);
void ppe_syntax_unclosed_group(struct ppe_parser *parser, struct ppe_span span);
void ppe_syntax_leading_slash(struct ppe_parser *parser, struct ppe_span span);
/* `cpu@event\=1@`, as in the formula of a metric. */
void ppe_syntax_metric_spelling(struct ppe_parser *parser, struct ppe_span span);
/* The ASCII that a word processor or web page replaced with this character, or NULL. */
const char *ppe_plain_form(uint32_t c);
/* Outside a file of events, where it would end a group. */
void ppe_syntax_semicolon(struct ppe_parser *parser, struct ppe_span span);

void ppe_lexer_start(struct ppe_parser *parser);

#endif
