/* The state that the lexer, the grammar and their helpers share. */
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
	struct ppe_event_node
		*ungrouped; /* the first of those that a semicolon would make a group */
	bool line_has_braces;
	struct ppe_event_tail *tail; /* of the event being read; NULL until it needs one */
	struct ppe_group_node *group;
	unsigned int nesting;
	uint32_t error_end; /* one past the start of the latest mistake; 0 if none */
};

#endif
