/* The formula grammar's actions. Each returns the index of a node. */
#ifndef PPE_METRIC_LANGUAGE_BUILD_H
#define PPE_METRIC_LANGUAGE_BUILD_H

#include "metric/language/parser.h"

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

#endif
