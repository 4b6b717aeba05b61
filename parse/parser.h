/* The state that the lexer, the grammar and their helpers share. */
#ifndef PPE_PARSE_PARSER_H
#define PPE_PARSE_PARSER_H

#include "parse/tree.h"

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

	struct ppe_event_node *first, *last;
	size_t event_count;
	struct ppe_event_tail *tail; /* of the event being read; NULL until it needs one */
	struct ppe_group_node *group;
	unsigned int nesting;
	uint32_t error_end; /* one past the start of the latest mistake; 0 if none */
};

/* lexer.l */
void ppe_lexer_start(struct ppe_parser *parser);
void ppe_lexer_set_in_terms(struct ppe_parser *parser, bool in_terms);

/* build.c */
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

/* mistakes.c */
void ppe_syntax_unexpected(struct ppe_parser *parser);
void ppe_syntax_bad_word(struct ppe_parser *parser, struct ppe_span span);
void ppe_syntax_wrong_quotes(struct ppe_parser *parser, struct ppe_span span);
void ppe_syntax_unclosed_quote(struct ppe_parser *parser, struct ppe_span span);
void ppe_syntax_unclosed_terms(struct ppe_parser *parser, struct ppe_span slashes,
			       const struct ppe_pair *terms);
void ppe_syntax_unclosed_group(struct ppe_parser *parser, struct ppe_span span);
void ppe_syntax_leading_slash(struct ppe_parser *parser, struct ppe_span span);

#endif
