/* Explains mistakes in the syntax of a formula. */
#ifndef PPE_METRIC_LANGUAGE_MISTAKES_H
#define PPE_METRIC_LANGUAGE_MISTAKES_H

#include "metric/language/parser.h"

/* The grammar cannot take the latest token. */
void ppe_formula_unexpected(struct ppe_formula_parser *parser);
/* One that other languages have, such as && or >=. */
void ppe_formula_foreign_operator(struct ppe_formula_parser *parser, struct ppe_span span);
/* One character. Returns true if it stands for an operator. */
bool ppe_formula_stray(struct ppe_formula_parser *parser, struct ppe_span span);

#endif
