/* The formulas' lexer. */
#ifndef PPE_METRIC_LANGUAGE_FORMULA_LEXER_H
#define PPE_METRIC_LANGUAGE_FORMULA_LEXER_H

#include "metric/language/parser.h"

void ppe_formula_lexer_start(struct ppe_formula_parser *parser);

#endif
