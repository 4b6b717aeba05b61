/* Explains syntax errors. */
#ifndef PPE_PARSE_MISTAKES_H
#define PPE_PARSE_MISTAKES_H

#include "parse/parser.h"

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

#endif
