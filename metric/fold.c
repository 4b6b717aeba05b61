/*
 * Constant folding of a formula, so that events which the machine does not need are never opened.
 * Literals, has_event() and the CPU's identity are constants here. It takes three passes over the
 * nodes, which are in postfix order:
 *
 * 1. fold_node(), upwards, is conditional constant propagation (Wegman and Zadeck, 1991) on a tree.
 *    A node is KNOWN, LACKS_LITERAL (constant, but the machine does not tell it) or VARIES.
 * 2. propagate_use(), downwards, is dead code elimination. Of an `if` with a known condition, only
 *    one side is used.
 * 3. add_step() gives a step for each node that is COMPUTED, and resolves the events among them.
 *
 * Take `(CLKS_ANY / 2 if #smt_on else CLKS) * 4` with SMT off. #smt_on is KNOWN to be 0, so
 * CLKS_ANY is unused, and the steps are CLKS, 4 and MULTIPLY. If the machine does not tell #smt_on,
 * that literal SELECTS_EVENTS, which is an error. In `CLKS / #num_cores`, an unknown literal
 * selects nothing: CLKS is planned, and the metric has no value until the literal is given.
 */
#include "metric/metric.h"

#include <math.h>

/* From the most to the least that is known of a node's value. */
enum certainty { KNOWN, LACKS_LITERAL, VARIES };
enum use { UNUSED, CONSULTED, SELECTS_EVENTS, COMPUTED };

struct constant {
	enum certainty certainty;
	enum use use;
	double value;
	const struct ppe_literal *literal;
};

struct folding {
	struct ppe_known_metric *metric;
	struct ppe_arena *arena;
	const char *text;
	struct ppe_formula formula;
	struct constant *constants; /* by node */
	struct ppe_folded_formula *folded;
};

static struct constant known(double value)
{
	return (struct constant){ .certainty = KNOWN, .value = value };
}

static struct constant look_up_literal(struct folding *folding, const struct ppe_formula_node *node)
{
	const struct ppe_literal *literal =
		ppe_literal(&folding->metric->scope->literals, node->name + 1);
	struct ppe_report *report = &folding->folded->report;
	struct ppe_similar similar = ppe_similar_to(node->name + 1);
	struct ppe_buffer names = { .arena = folding->arena };
	struct ppe_diag *diag;

	if (literal)
		return (struct constant){ isnan(literal->value) ? LACKS_LITERAL : KNOWN, UNUSED,
					  literal->value, literal };
	diag = ppe_report(report, PPE_CODE_UNKNOWN_LITERAL, node->span, "there is no literal '%s'",
			  ppe_clipped(folding->arena, node->name));
	for (size_t i = 0; ppe_literal_name(i); i++) {
		ppe_similar_offer(&similar, ppe_literal_name(i));
		ppe_append_item(&names, ", #", ppe_literal_name(i));
	}
	ppe_report_similar(report, diag, (struct ppe_span){ node->span.start + 1, node->span.end },
			   &similar);
	ppe_report_help(report, diag, "the literals are #%s", names.data);
	return known(NAN);
}

static struct constant compare_cpu(struct folding *folding, const struct ppe_formula_node *node)
{
	const struct ppe_scope *scope = folding->metric->scope;
	const struct ppe_call *call = &scope->evlist->call;
	const char *cpuid = scope->core ? ppe_pmu_cpuid(call, scope->core) : NULL;
	struct ppe_diag *diag;

	cpuid = cpuid ? cpuid : ppe_identity(call)->cpuid;
	if (cpuid)
		return known(ppe_cpuid_is(call, ppe_unescaped(call->arena, node->name), cpuid));
	diag = ppe_report(&folding->folded->report, PPE_CODE_METRIC_UNAVAILABLE, node->span,
			  "this depends on the CPU's identity, which the machine does not tell");
	if (diag)
		diag->need = PPE_NEEDS_CPUID;
	return known(NAN);
}

static bool is_zero(const struct constant *constant)
{
	return constant->certainty == KNOWN && constant->value == 0;
}

static bool is_true(const struct constant *constant)
{
	return constant->certainty == KNOWN && constant->value != 0;
}

/* perf's build drops a product with a written 0 from a vendor's formula, unless it is of slots. */
static bool is_dropped_product(const struct folding *folding, const struct ppe_formula_node *node)
{
	const struct ppe_formula_node *left = &folding->formula.items[node->operands[0]],
				      *right = &folding->formula.items[node->operands[1]];

	if (folding->metric->own || node->operation != PPE_OP_MULTIPLY)
		return false;
	if (right->operation == PPE_OP_NUMBER && right->number == 0)
		return true;
	return left->operation == PPE_OP_NUMBER && left->number == 0 &&
	       !(right->operation == PPE_OP_NAME && ppe_contains_nocase(right->name, "slots"));
}

static struct constant fold_operator(const struct folding *folding,
				     const struct ppe_formula_node *node)
{
	const enum ppe_operation operation = node->operation;
	const struct constant *a = &folding->constants[node->operands[0]],
			      *b = &folding->constants[node->operands[1]],
			      *c = &folding->constants[node->operands[2]];
	const double values[] = { a->value, b->value, c->value };
	enum certainty certainty = KNOWN;

	if (operation == PPE_OP_IF && b->certainty == KNOWN)
		return (struct constant){ (is_true(b) ? a : c)->certainty, UNUSED,
					  ppe_operate(operation, values), NULL };
	if (operation == PPE_OP_IF && a->certainty == KNOWN && c->certainty == KNOWN &&
	    a->value == c->value)
		return known(a->value);
	if (operation == PPE_OP_OR && (is_true(a) || is_true(b)))
		return known(1);
	if ((operation == PPE_OP_AND && (is_zero(a) || is_zero(b))) ||
	    is_dropped_product(folding, node))
		return known(0);
	if ((operation == PPE_OP_DIVIDE || operation == PPE_OP_RATIO) && is_zero(b))
		return known(ppe_operate(operation, values));
	for (unsigned int i = 0; i < ppe_operand_count(operation); i++)
		if (folding->constants[node->operands[i]].certainty > certainty)
			certainty = folding->constants[node->operands[i]].certainty;
	return (struct constant){ certainty, UNUSED,
				  certainty == KNOWN ? ppe_operate(operation, values) : NAN, NULL };
}

static struct constant fold_node(struct folding *folding, const struct ppe_formula_node *node)
{
	switch (node->operation) {
	case PPE_OP_NUMBER:
		return known(node->number);
	case PPE_OP_LITERAL:
		return look_up_literal(folding, node);
	case PPE_OP_HAS_EVENT:
		return known(!ppe_try_operand(folding->metric, node->name)->report.errors);
	case PPE_OP_IS_CPU:
		return compare_cpu(folding, node);
	default:
		return ppe_operand_count(node->operation) ?
			       fold_operator(folding, node) :
			       (struct constant){ .certainty = VARIES, .value = NAN };
	}
}

static bool is_settled_choice(const struct folding *folding, const struct ppe_formula_node *node)
{
	return node->operation == PPE_OP_IF &&
	       folding->constants[node->operands[1]].certainty != VARIES;
}

/*
 * Sets the `use` of the node's operands. A constant becomes one step, so its operands are only
 * CONSULTED.
 */
static void propagate_use(struct folding *folding, const struct ppe_formula_node *node,
			  const struct constant *constant)
{
	const enum use use = constant->use == COMPUTED && constant->certainty != VARIES ?
				     CONSULTED :
				     constant->use;
	struct constant *condition = &folding->constants[node->operands[1]];

	if (is_settled_choice(folding, node) && condition->certainty == KNOWN) {
		condition->use = CONSULTED;
		folding->constants[node->operands[is_true(condition) ? 0 : 2]].use = use;
	} else if (is_settled_choice(folding, node) && constant->certainty == VARIES) {
		condition->use = SELECTS_EVENTS;
	} else {
		for (unsigned int i = 0; i < ppe_operand_count(node->operation); i++)
			if (folding->constants[node->operands[i]].certainty <= constant->certainty)
				folding->constants[node->operands[i]].use = use;
	}
}

static void note_literal(struct folding *folding, const struct ppe_formula_node *node,
			 const struct constant *constant)
{
	const struct ppe_literal *literal = constant->literal;
	struct ppe_diag *diag;

	if (constant->certainty == KNOWN && !literal->is_assumed && !literal->is_of_entry)
		return;
	if (constant->certainty == KNOWN || constant->use != SELECTS_EVENTS) {
		PPE_PUSH(folding->arena, &folding->folded->unknown_literals, literal);
		return;
	}
	diag = ppe_report(&folding->folded->report, PPE_CODE_LITERAL_NEEDED, node->span,
			  "#%s decides which events are needed, and the machine lacks %s",
			  literal->name, literal->source);
	if (diag)
		diag->need = PPE_NEEDS_LITERAL;
}

static void add_step(struct folding *folding, const struct ppe_formula_node *node,
		     const struct constant *constant)
{
	struct ppe_folded_step step = { node->operation, node->span, constant->value, NULL, NULL };

	if (constant->certainty != VARIES) {
		step.operation = PPE_OP_NUMBER;
	} else if (is_settled_choice(folding, node)) {
		return;
	} else if (node->operation == PPE_OP_NAME &&
		   (step.metric = ppe_referred_metric(folding->metric,
						      ppe_unescaped(folding->arena, node->name)))) {
		step.operation = PPE_OP_RECALL;
	} else if (node->name) {
		step.operand = ppe_try_operand(folding->metric, node->name);
		if (step.operand->report.errors)
			ppe_explain_operand(&folding->folded->report, folding->metric,
					    folding->text, node->span, step.operand);
	}
	PPE_PUSH(folding->arena, &folding->folded->steps, step);
}

static struct ppe_folded_formula *fold(struct ppe_known_metric *metric, const char *text)
{
	struct ppe_arena *arena = metric->scope->evlist->call.arena;
	struct folding folding = { metric, arena, text,
				   .folded = PPE_NEW(arena, struct ppe_folded_formula) };
	const struct ppe_formula_node *nodes;
	size_t count;

	folding.folded->report.arena = arena;
	folding.formula = ppe_parse_formula(&folding.folded->report, text);
	nodes = folding.formula.items;
	count = folding.formula.count;
	if (!count)
		return folding.folded;
	folding.constants = PPE_NEW_ARRAY(arena, struct constant, count);
	for (size_t i = 0; i < count; i++)
		folding.constants[i] = fold_node(&folding, &nodes[i]);
	folding.constants[count - 1].use = COMPUTED;
	for (size_t i = count; i--;)
		if (folding.constants[i].use)
			propagate_use(&folding, &nodes[i], &folding.constants[i]);
	for (size_t i = 0; i < count; i++) {
		if (folding.constants[i].use && folding.constants[i].literal)
			note_literal(&folding, &nodes[i], &folding.constants[i]);
		if (folding.constants[i].use == COMPUTED)
			add_step(&folding, &nodes[i], &folding.constants[i]);
	}
	return folding.folded;
}

struct ppe_folded_formula *ppe_fold_value(struct ppe_known_metric *metric)
{
	if (!metric->value)
		metric->value = fold(metric, metric->row.formula);
	return metric->value;
}

struct ppe_folded_formula *ppe_fold_threshold(struct ppe_known_metric *metric)
{
	if (!metric->threshold)
		metric->threshold = fold(metric, metric->row.threshold);
	return metric->threshold;
}
