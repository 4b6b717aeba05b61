#include "metric/decide.h"

#include "base/text.h"
#include "metric/language/parse.h"
#include "metric/misspelt.h"
#include "metric/program.h"
#include "pmu/cpuid.h"
#include "pmu/table/model.h"

#include <math.h>

/* The more that is open about a value, the higher. */
enum certainty { KNOWN, LACKS_LITERAL, VARIES };
enum use { UNUSED, CONSULTED, DECIDES, COMPUTED };

struct outlook {
	enum certainty certainty;
	enum use use;
	double value;
	const struct ppe_literal *literal;
};

struct deciding {
	struct ppe_known_metric *metric;
	struct ppe_arena *arena;
	const char *text;
	struct ppe_formula formula;
	struct outlook *outlooks; /* by node */
	struct ppe_decision *decision;
};

static struct outlook known(double value)
{
	return (struct outlook){ .certainty = KNOWN, .value = value };
}

static struct outlook look_up_literal(struct deciding *deciding,
				      const struct ppe_formula_node *node)
{
	const struct ppe_literal *literal =
		ppe_literal(&deciding->metric->scope->literals, node->name + 1);
	struct ppe_report *report = &deciding->decision->report;
	struct ppe_similar similar = ppe_similar_to(node->name + 1);
	struct ppe_buffer names = { .arena = deciding->arena };
	struct ppe_finding *finding;

	if (literal)
		return (struct outlook){ isnan(literal->value) ? LACKS_LITERAL : KNOWN, UNUSED,
					 literal->value, literal };
	finding = ppe_report(report, PPE_CODE_UNKNOWN_LITERAL, node->span,
			     "there is no literal '%s'", ppe_clipped(deciding->arena, node->name));
	for (size_t i = 0; ppe_literal_name(i); i++) {
		ppe_similar_offer(&similar, ppe_literal_name(i));
		ppe_append_item(&names, ", #", ppe_literal_name(i));
	}
	ppe_report_similar(report, finding,
			   (struct ppe_span){ node->span.start + 1, node->span.end }, &similar);
	ppe_report_help(report, finding, "the literals are #%s", names.data);
	return known(NAN);
}

static struct outlook compare_cpu(struct deciding *deciding, const struct ppe_formula_node *node)
{
	const struct ppe_scope *scope = deciding->metric->scope;
	const struct ppe_call *call = &scope->job->call;
	const char *cpuid = scope->core ? ppe_pmu_cpuid(call, scope->core) : NULL;
	struct ppe_finding *finding;

	cpuid = cpuid ? cpuid : ppe_identity(call)->cpuid;
	if (cpuid)
		return known(ppe_cpuid_is(call, ppe_unescaped(call->arena, node->name), cpuid));
	finding = ppe_report(&deciding->decision->report, PPE_CODE_METRIC_UNAVAILABLE, node->span,
			     "this depends on the CPU's identity, which the machine does not tell");
	if (finding)
		finding->need = PPE_NEEDS_CPUID;
	return known(NAN);
}

static bool is_zero(const struct outlook *outlook)
{
	return outlook->certainty == KNOWN && outlook->value == 0;
}

static bool is_true(const struct outlook *outlook)
{
	return outlook->certainty == KNOWN && outlook->value != 0;
}

/* perf's build takes a product with a written 0 out of a vendor's formula, but for slots. */
static bool is_dropped_product(const struct deciding *deciding, const struct ppe_formula_node *node)
{
	const struct ppe_formula_node *left = &deciding->formula.items[node->operands[0]],
				      *right = &deciding->formula.items[node->operands[1]];

	if (deciding->metric->own || node->operation != PPE_OP_MULTIPLY)
		return false;
	if (right->operation == PPE_OP_NUMBER && right->number == 0)
		return true;
	return left->operation == PPE_OP_NUMBER && left->number == 0 &&
	       !(right->operation == PPE_OP_NAME && ppe_contains_nocase(right->name, "slots"));
}

static struct outlook foresee_operator(const struct deciding *deciding,
				       const struct ppe_formula_node *node)
{
	const enum ppe_operation operation = node->operation;
	const struct outlook *a = &deciding->outlooks[node->operands[0]],
			     *b = &deciding->outlooks[node->operands[1]],
			     *c = &deciding->outlooks[node->operands[2]];
	const double values[] = { a->value, b->value, c->value };
	enum certainty certainty = KNOWN;

	if (operation == PPE_OP_IF && b->certainty == KNOWN)
		return (struct outlook){ (is_true(b) ? a : c)->certainty, UNUSED,
					 ppe_operate(operation, values), NULL };
	if (operation == PPE_OP_IF && a->certainty == KNOWN && c->certainty == KNOWN &&
	    a->value == c->value)
		return known(a->value);
	if (operation == PPE_OP_OR && (is_true(a) || is_true(b)))
		return known(1);
	if ((operation == PPE_OP_AND && (is_zero(a) || is_zero(b))) ||
	    is_dropped_product(deciding, node))
		return known(0);
	if ((operation == PPE_OP_DIVIDE || operation == PPE_OP_RATIO) && is_zero(b))
		return known(ppe_operate(operation, values));
	for (unsigned int i = 0; i < ppe_operand_count(operation); i++)
		if (deciding->outlooks[node->operands[i]].certainty > certainty)
			certainty = deciding->outlooks[node->operands[i]].certainty;
	return (struct outlook){ certainty, UNUSED,
				 certainty == KNOWN ? ppe_operate(operation, values) : NAN, NULL };
}

static struct outlook foresee(struct deciding *deciding, const struct ppe_formula_node *node)
{
	switch (node->operation) {
	case PPE_OP_NUMBER:
		return known(node->number);
	case PPE_OP_LITERAL:
		return look_up_literal(deciding, node);
	case PPE_OP_HAS_EVENT:
		return known(!ppe_try_operand(deciding->metric, node->name)->report.errors);
	case PPE_OP_IS_CPU:
		return compare_cpu(deciding, node);
	default:
		return ppe_operand_count(node->operation) ?
			       foresee_operator(deciding, node) :
			       (struct outlook){ .certainty = VARIES, .value = NAN };
	}
}

static bool is_settled_choice(const struct deciding *deciding, const struct ppe_formula_node *node)
{
	return node->operation == PPE_OP_IF &&
	       deciding->outlooks[node->operands[1]].certainty != VARIES;
}

/* From the root down. A value that does not vary is one step, and what is below it is consulted. */
static void hand_use_down(struct deciding *deciding, const struct ppe_formula_node *node,
			  const struct outlook *outlook)
{
	const enum use use =
		outlook->use == COMPUTED && outlook->certainty != VARIES ? CONSULTED : outlook->use;
	struct outlook *condition = &deciding->outlooks[node->operands[1]];

	if (is_settled_choice(deciding, node) && condition->certainty == KNOWN) {
		condition->use = CONSULTED;
		deciding->outlooks[node->operands[is_true(condition) ? 0 : 2]].use = use;
	} else if (is_settled_choice(deciding, node) && outlook->certainty == VARIES) {
		condition->use = DECIDES;
	} else {
		for (unsigned int i = 0; i < ppe_operand_count(node->operation); i++)
			if (deciding->outlooks[node->operands[i]].certainty <= outlook->certainty)
				deciding->outlooks[node->operands[i]].use = use;
	}
}

static void note_literal(struct deciding *deciding, const struct ppe_formula_node *node,
			 const struct outlook *outlook)
{
	const struct ppe_literal *literal = outlook->literal;
	struct ppe_finding *finding;

	if (outlook->certainty == KNOWN && !literal->is_assumed)
		return;
	if (outlook->certainty == KNOWN || outlook->use != DECIDES) {
		PPE_PUSH(deciding->arena, &deciding->decision->doubts, literal);
		return;
	}
	finding = ppe_report(&deciding->decision->report, PPE_CODE_LITERAL_NEEDED, node->span,
			     "#%s decides which events are needed, and the machine lacks %s",
			     literal->name, literal->source);
	if (finding)
		finding->need = PPE_NEEDS_LITERAL;
}

static void add_step(struct deciding *deciding, const struct ppe_formula_node *node,
		     const struct outlook *outlook)
{
	struct ppe_decided_step step = { node->operation, node->span, outlook->value, NULL, NULL };

	if (outlook->certainty != VARIES) {
		step.operation = PPE_OP_NUMBER;
	} else if (is_settled_choice(deciding, node)) {
		return;
	} else if (node->operation == PPE_OP_NAME &&
		   (step.metric = ppe_referred_metric(
			    deciding->metric, ppe_unescaped(deciding->arena, node->name)))) {
		step.operation = PPE_OP_RECALL;
	} else if (node->name) {
		step.operand = ppe_try_operand(deciding->metric, node->name);
		if (step.operand->report.errors)
			ppe_explain_operand(&deciding->decision->report, deciding->metric,
					    deciding->text, node->span, step.operand);
	}
	PPE_PUSH(deciding->arena, &deciding->decision->steps, step);
}

static struct ppe_decision *decide(struct ppe_known_metric *metric, const char *text)
{
	struct ppe_arena *arena = metric->scope->job->call.arena;
	struct deciding deciding = { metric, arena, text,
				     .decision = PPE_NEW(arena, struct ppe_decision) };
	const struct ppe_formula_node *nodes;
	size_t count;

	deciding.decision->report.arena = arena;
	deciding.formula = ppe_parse_formula(&deciding.decision->report, text);
	nodes = deciding.formula.items;
	count = deciding.formula.count;
	if (!count)
		return deciding.decision;
	deciding.outlooks = PPE_NEW_ARRAY(arena, struct outlook, count);
	for (size_t i = 0; i < count; i++)
		deciding.outlooks[i] = foresee(&deciding, &nodes[i]);
	deciding.outlooks[count - 1].use = COMPUTED;
	for (size_t i = count; i--;)
		if (deciding.outlooks[i].use)
			hand_use_down(&deciding, &nodes[i], &deciding.outlooks[i]);
	for (size_t i = 0; i < count; i++) {
		if (deciding.outlooks[i].use && deciding.outlooks[i].literal)
			note_literal(&deciding, &nodes[i], &deciding.outlooks[i]);
		if (deciding.outlooks[i].use == COMPUTED)
			add_step(&deciding, &nodes[i], &deciding.outlooks[i]);
	}
	return deciding.decision;
}

struct ppe_decision *ppe_decide_value(struct ppe_known_metric *metric)
{
	if (!metric->value)
		metric->value = decide(metric, metric->row.formula);
	return metric->value;
}

struct ppe_decision *ppe_decide_threshold(struct ppe_known_metric *metric)
{
	if (!metric->threshold)
		metric->threshold = decide(metric, metric->row.threshold);
	return metric->threshold;
}
