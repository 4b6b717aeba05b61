/* What the formulas' lexer, their grammar and the helpers of these share. */
#ifndef PPE_METRIC_LANGUAGE_PARSER_H
#define PPE_METRIC_LANGUAGE_PARSER_H

#include "metric/language/formula.h"

/* What a token does in a formula, for the code that explains mistakes. */
enum ppe_formula_part {
	PPE_PART_EDGE, /* the start or the end */
	PPE_PART_NAME,
	PPE_PART_VALUE, /* any other */
	PPE_PART_OPERATOR,
	PPE_PART_IF,
	PPE_PART_ELSE,
	PPE_PART_OPEN,
	PPE_PART_CLOSE,
	PPE_PART_COMMA,
};

struct ppe_formula_token {
	enum ppe_formula_part part;
	struct ppe_span span;
};

/* A pair of parentheses, or the whole formula. */
struct ppe_formula_level {
	struct ppe_span open;
	struct ppe_span lone_if; /* one that waits for its else; empty if there is none */
};

struct ppe_formula_parser {
	struct ppe_arena *arena;
	struct ppe_report *report;
	const char *text;
	void *scanner;
	uint32_t offset;

	struct ppe_formula_token token, previous; /* the last two that were read */
	/* These are as they were before `token`. */
	PPE_VECTOR(struct ppe_formula_level) levels;
	uint32_t explained_end; /* of the latest mistake that the lexer has reported */

	struct ppe_formula formula;
};

static inline const char *ppe_formula_text(const struct ppe_formula_parser *parser,
					   struct ppe_span span)
{
	return ppe_strndup(parser->arena, parser->text + span.start, span.end - span.start);
}

/* ---- parse.c ---- */

/* The values between a function's parentheses. */
struct ppe_formula_arguments {
	uint32_t first, last, count;
};

uint32_t ppe_formula_leaf(struct ppe_formula_parser *parser, enum ppe_operation operation,
			  struct ppe_span span);
uint32_t ppe_formula_operator(struct ppe_formula_parser *parser, enum ppe_operation operation,
			      uint32_t first, uint32_t second, uint32_t third);
uint32_t ppe_formula_call(struct ppe_formula_parser *parser, struct ppe_span name,
			  struct ppe_span whole, struct ppe_formula_arguments arguments);

/* The grammar cannot take the latest token. */
void ppe_formula_unexpected(struct ppe_formula_parser *parser);
/* Reports an operator that other languages have, such as && or >=. */
void ppe_formula_foreign_operator(struct ppe_formula_parser *parser, struct ppe_span span);
/* Reports one stray character. Returns true if it stands for an operator. */
bool ppe_formula_stray(struct ppe_formula_parser *parser, struct ppe_span span);

void ppe_formula_lexer_start(struct ppe_formula_parser *parser);

#endif
