/* A metric that is ready to be computed: steps for a stack of numbers. Nothing here allocates. */
#include "base/limits.h"
#include "metric/metric.h"

#include <math.h>

/* perf takes the remainder of the whole parts. */
static double remainder_of(double dividend, double divisor)
{
	const double limit = 0x1p63;

	if (!(dividend > -limit && dividend < limit && divisor > -limit && divisor < limit) ||
	    !(int64_t)divisor)
		return NAN;
	return (double)((int64_t)dividend % (int64_t)divisor);
}

double ppe_operate(enum ppe_operation operation, const double *operands)
{
	const double a = operands[0], b = operation == PPE_OP_NEGATE ? 0 : operands[1];

	switch (operation) {
	case PPE_OP_NEGATE:
		return -a;
	case PPE_OP_IF:
		return b != 0 ? a : operands[2];
	case PPE_OP_OR:
		return a != 0 || b != 0;
	case PPE_OP_XOR:
		return (a != 0) != (b != 0);
	case PPE_OP_AND:
		return a != 0 && b != 0;
	case PPE_OP_LESS:
		return a < b;
	case PPE_OP_GREATER:
		return a > b;
	case PPE_OP_ADD:
		return a + b;
	case PPE_OP_SUBTRACT:
		return a - b;
	case PPE_OP_MULTIPLY:
		return a * b;
	case PPE_OP_DIVIDE:
		return b != 0 ? a / b : NAN;
	case PPE_OP_REMAINDER:
		return remainder_of(a, b);
	case PPE_OP_MIN:
		return a < b ? a : b;
	case PPE_OP_MAX:
		return a > b ? a : b;
	default:
		return b != 0 ? a / b : 0;
	}
}

/* Here NaN stands for any value, so the answer is known only if every value would give it. */
static double operate_with_unknowns(enum ppe_operation operation, const double *operands)
{
	const bool is_unary = operation == PPE_OP_NEGATE;
	const double a = operands[0], b = is_unary ? 0 : operands[1];

	if (operation == PPE_OP_IF)
		return isnan(b) ? NAN : ppe_operate(operation, operands);
	if (!isnan(a) && !isnan(b))
		return ppe_operate(operation, operands);
	if (operation == PPE_OP_AND && (a == 0 || b == 0))
		return 0;
	if (operation == PPE_OP_OR && ((!isnan(a) && a != 0) || (!isnan(b) && b != 0)))
		return 1;
	return NAN;
}

static double sum_of(const struct ppe_program *program, const struct ppe_step *step,
		     const double *counts)
{
	double sum = 0;

	for (uint32_t i = 0; i < step->count; i++)
		sum += counts[program->inputs.items[step->first + i]];
	return sum * step->number;
}

static double run(const struct ppe_program *program, const double *counts, double *stack,
		  double operate(enum ppe_operation, const double *))
{
	size_t depth = program->recalled.count;
	double top = NAN;

	for (size_t i = 0; i < program->steps.count; i++) {
		const struct ppe_step *step = &program->steps.items[i];

		depth -= ppe_operand_count(step->operation);
		if (step->operation == PPE_OP_NUMBER)
			top = step->number;
		else if (step->operation == PPE_OP_NAME)
			top = sum_of(program, step, counts);
		else if (step->operation == PPE_OP_RECALL)
			top = stack[step->first];
		else
			top = operate(step->operation, stack + depth);
		stack[depth++] = top;
	}
	return isfinite(top) ? top : NAN;
}

/* If this were inlined, its stack and its caller's would make one frame that is too large. */
__attribute__((noinline)) double ppe_compute(const struct ppe_program *program,
					     const double *counts)
{
	double stack[PPE_MAX_METRIC_VALUES];

	/* A comparison, or min and max, would hide a NaN. */
	for (size_t i = 0; i < program->inputs.count; i++)
		if (isnan(counts[program->inputs.items[i]]))
			return NAN;
	return run(program, counts, stack, ppe_operate);
}

double ppe_compute_threshold(const struct ppe_program *program, const double *counts)
{
	double stack[PPE_MAX_METRIC_VALUES] = { 0 };

	if (!program->steps.count)
		return NAN;
	for (size_t i = 0; i < program->recalled.count; i++)
		stack[i] = program->recalled.items[i] ?
				   ppe_compute(program->recalled.items[i], counts) :
				   NAN;
	return run(program, counts, stack, operate_with_unknowns);
}
