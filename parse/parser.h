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
	/* After a mistake: whether the lexer goes on between slashes or outside them. */
	enum { PPE_RESUME_AS_BEFORE, PPE_RESUME_IN_TERMS, PPE_RESUME_IN_EVENT } resume;

	struct ppe_event_node *first, *last;
	size_t event_count;
	struct ppe_event_tail *tail; /* of the event being read; NULL until it needs one */
	struct ppe_group_node *group;
	unsigned int nesting;
	uint32_t error_end; /* one past the start of the latest mistake; 0 if none */
};

#endif
