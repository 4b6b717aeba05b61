/* A metric that is ready to be computed: steps for a stack of numbers. Nothing here allocates. */
#ifndef PPE_METRIC_PROGRAM_H
#define PPE_METRIC_PROGRAM_H

#include "metric/language/formula.h"

/*
 * A NAME pushes `number` times the sum of `count` inputs from `first` on. A RECALL pushes what is
 * at `first` on the stack, where each metric that is referred to has left its value.
 */
struct ppe_step {
	enum ppe_operation operation;
	uint32_t first, count;
	double number;
};

struct ppe_program {
	PPE_VECTOR(struct ppe_step) steps; /* none if there can be no value */
	PPE_VECTOR(size_t) inputs;	   /* the indexes of events */
	/* Of a threshold: the metrics that start its stack. One that is not planned is NULL. */
	PPE_VECTOR(const struct ppe_program *) recalled;
};

/* As perf does it, on the operation's own number of operands. */
double ppe_operate(enum ppe_operation operation, const double *operands);
/* NaN if an event was not counted. */
double ppe_compute(const struct ppe_program *program, const double *counts);
/* NaN only if what is not available decides it. */
double ppe_compute_threshold(const struct ppe_program *program, const double *counts);

#endif
