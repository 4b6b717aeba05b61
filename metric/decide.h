/* Settles what the machine decides of a formula, so that unneeded events are never opened. */
#ifndef PPE_METRIC_DECIDE_H
#define PPE_METRIC_DECIDE_H

#include "metric/language/formula.h"
#include "metric/operand.h"

struct ppe_folded_step {
	enum ppe_operation operation;
	struct ppe_span span;
	double number;
	const struct ppe_operand *operand; /* of a step that needs an event */
	struct ppe_known_metric *metric;   /* of a RECALL */
};

struct ppe_folded_formula {
	PPE_VECTOR(struct ppe_folded_step) steps; /* in postfix order */
	/* The literals that it depends on, and that the machine does not tell. */
	PPE_VECTOR(const struct ppe_literal *) unknown_literals;
	struct ppe_report report; /* with ranges in the formula */
	bool is_reported;
};

/* Each is made once. */
struct ppe_folded_formula *ppe_fold_value(struct ppe_known_metric *metric);
struct ppe_folded_formula *ppe_fold_threshold(struct ppe_known_metric *metric);

#endif
