#include "base/bits.h"

/* Takes the lowest run of ones off *mask, and returns it. */
static uint64_t take_run(uint64_t *mask, int *shift, int *width)
{
	uint64_t rest = *mask & (*mask + (*mask & -*mask));
	uint64_t run = *mask ^ rest;

	*shift = __builtin_ctzll(run);
	*width = 64 - __builtin_clzll(run) - *shift;
	*mask = rest;
	return run;
}

bool ppe_deposit(uint64_t value, uint64_t mask, uint64_t *bits)
{
	int shift, width;

	for (*bits = 0; mask && value; value = width < 64 ? value >> width : 0) {
		uint64_t run = take_run(&mask, &shift, &width);

		*bits |= value << shift & run;
	}
	return !value;
}

uint64_t ppe_extract(uint64_t word, uint64_t mask)
{
	uint64_t value = 0;
	int shift, width;

	for (int filled = 0; mask; filled += width) {
		uint64_t run = take_run(&mask, &shift, &width);

		value |= (word & run) >> shift << filled;
	}
	return value;
}
