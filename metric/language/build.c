#include "metric/language/build.h"

#include "base/text.h"

#include <math.h>

static const struct function {
	const char *name;
	enum ppe_operation operation;
	const char *takes;
} functions[] = {
	{ "min", PPE_OP_MIN, "two values" },
	{ "max", PPE_OP_MAX, "two values" },
	{ "d_ratio", PPE_OP_RATIO, "two values" },
	{ "has_event", PPE_OP_HAS_EVENT, "one event" },
	{ "source_count", PPE_OP_SOURCE_COUNT, "one event" },
	{ "aggr_nr", PPE_OP_AGGR_NR, "one event" },
	{ "strcmp_cpuid_str", PPE_OP_IS_CPU, "the identity of one CPU" },
};

static uint32_t add_node(struct ppe_formula_parser *parser, struct ppe_formula_node node)
{
	PPE_PUSH(parser->arena, &parser->formula, node);
	return parser->formula.count - 1;
}

uint32_t ppe_formula_leaf(struct ppe_formula_parser *parser, enum ppe_operation operation,
			  struct ppe_span span)
{
	struct ppe_formula_node node = { .operation = operation,
					 .span = span,
					 .name = ppe_formula_text(parser, span),
					 .number = NAN };

	if (operation == PPE_OP_NUMBER && !ppe_equal(node.name, "NaN") &&
	    !ppe_scan_real(node.name, &node.number))
		ppe_report(parser->report, PPE_CODE_BAD_VALUE, span, "this number is too large");
	return add_node(parser, node);
}

uint32_t ppe_formula_operator(struct ppe_formula_parser *parser, enum ppe_operation operation,
			      uint32_t first, uint32_t second, uint32_t third)
{
	return add_node(parser, (struct ppe_formula_node){ .operation = operation,
							   .operands = { first, second, third } });
}

static void report_unknown(struct ppe_formula_parser *parser, const char *name,
			   struct ppe_span span)
{
	struct ppe_diag *diag =
		ppe_report(parser->report, PPE_CODE_SYNTAX, span, "there is no function '%s'",
			   ppe_clipped(parser->arena, name));
	struct ppe_buffer names = { .arena = parser->arena };
	struct ppe_similar similar = ppe_similar_to(name);

	for (size_t i = 0; i < PPE_COUNT(functions); i++) {
		ppe_similar_offer(&similar, functions[i].name);
		ppe_append_item(&names, ", ", functions[i].name);
	}
	ppe_report_similar(parser->report, diag, span, &similar);
	ppe_report_help(parser->report, diag, "the functions are %s", names.data);
}

uint32_t ppe_formula_call(struct ppe_formula_parser *parser, struct ppe_span name,
			  struct ppe_span whole, struct ppe_formula_arguments arguments)
{
	struct ppe_formula_node *first = &parser->formula.items[arguments.first];
	const char *called = ppe_formula_text(parser, name);

	for (const struct function *function = functions;
	     function < functions + PPE_COUNT(functions); function++) {
		bool takes_name = !ppe_operand_count(function->operation);

		if (!ppe_equal(called, function->name))
			continue;
		if (!takes_name && arguments.count == 2)
			return ppe_formula_operator(parser, function->operation, arguments.first,
						    arguments.last, 0);
		if (takes_name && arguments.count == 1 && first->operation == PPE_OP_NAME)
			first->operation = function->operation;
		else
			ppe_report_help(
				parser->report,
				ppe_report(parser->report, PPE_CODE_SYNTAX, whole, "%s takes %s",
					   called, function->takes),
				"%s",
				first->operation == PPE_OP_SUBTRACT && takes_name ?
					"in a formula '-' subtracts, so in a name it is written '\\-'" :
					"docs/metrics.md describes each function");
		return arguments.last;
	}
	report_unknown(parser, called, name);
	return arguments.last;
}
