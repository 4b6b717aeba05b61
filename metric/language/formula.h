/* A parsed formula. */
#ifndef PPE_METRIC_LANGUAGE_FORMULA_H
#define PPE_METRIC_LANGUAGE_FORMULA_H

#include "base/report.h"

enum ppe_operation {
	/* These have no operands. */
	PPE_OP_NUMBER,
	PPE_OP_NAME, /* of an event or a metric */
	PPE_OP_LITERAL,
	PPE_OP_HAS_EVENT,
	PPE_OP_IS_CPU,
	PPE_OP_SOURCE_COUNT,
	PPE_OP_AGGR_NR,
	PPE_OP_RECALL, /* a name that has turned out to be a metric's */

	PPE_OP_NEGATE,
	PPE_OP_IF, /* its operands are in the written order, so the second is the condition */

	/* These have two. */
	PPE_OP_OR,
	PPE_OP_XOR,
	PPE_OP_AND,
	PPE_OP_LESS,
	PPE_OP_GREATER,
	PPE_OP_ADD,
	PPE_OP_SUBTRACT,
	PPE_OP_MULTIPLY,
	PPE_OP_DIVIDE,
	PPE_OP_REMAINDER,
	PPE_OP_MIN,
	PPE_OP_MAX,
	PPE_OP_RATIO,
};

static inline unsigned int ppe_operand_count(enum ppe_operation operation)
{
	if (operation < PPE_OP_NEGATE)
		return 0;
	return operation == PPE_OP_NEGATE ? 1 : operation == PPE_OP_IF ? 3 : 2;
}

struct ppe_formula_node {
	enum ppe_operation operation;
	uint32_t operands[3];
	struct ppe_span span; /* of the name, where it has one */
	const char *name;     /* as it is written, with its backslashes */
	double number;
};

/* In postfix order, so that no pass needs to recurse. The last node is the root. */
struct ppe_formula {
	struct ppe_formula_node *items;
	size_t count, capacity;
};

/* ---- parse.c ---- */

/*
 * `report` is this formula's own, and ranges count from its start. If there is a mistake, the
 * formula has no nodes, and the fixes have been tried.
 */
struct ppe_formula ppe_parse_formula(struct ppe_report *report, const char *text);

#endif
