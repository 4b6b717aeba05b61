/* Splits an event string into words and punctuation. No name is a keyword. */
#ifndef PPE_PARSE_LEXER_H
#define PPE_PARSE_LEXER_H

#include "parse/parser.h"

void ppe_lexer_start(struct ppe_parser *parser);

#endif
