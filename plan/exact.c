#include "plan/exact.h"

/* In a subset, bit N stands for bundle N. Without its lowest, this one is known to fit. */
static bool subset_fits(struct ppe_packer *packer, struct ppe_bin *bin, unsigned int subset)
{
	ppe_empty_bin(bin);
	for (unsigned int others = subset & (subset - 1); others; others &= others - 1)
		ppe_put_set(packer, bin, __builtin_ctz(others));
	return ppe_try_set(packer, bin, __builtin_ctz(subset)) != PPE_DOES_NOT_FIT;
}

void ppe_pack_exactly(struct ppe_packer *packer)
{
	const unsigned int all = (1U << packer->sets.count) - 1;
	struct {
		bool fits;
		uint8_t groups;	      /* the fewest that hold this subset */
		uint16_t first_group; /* of those */
	} *subsets = ppe_zalloc(packer->arena, (all + 1) * sizeof(*subsets));
	struct ppe_bin bin = { 0 };

	subsets[0].fits = true;
	for (unsigned int subset = 1; subset <= all; subset++) {
		const unsigned int lowest = subset & -subset, others = subset ^ lowest;

		subsets[subset].fits = subsets[others].fits && subset_fits(packer, &bin, subset);
		subsets[subset].groups = UINT8_MAX;
		/* The lowest bundle is in some group, with some of the others. */
		for (unsigned int with = others;; with = (with - 1) & others) {
			unsigned int groups = subsets[others ^ with].groups + 1;

			if (subsets[lowest | with].fits && groups < subsets[subset].groups) {
				subsets[subset].groups = groups;
				subsets[subset].first_group = lowest | with;
			}
			if (!with)
				break;
		}
	}
	if (subsets[all].groups < packer->best.group_count) {
		packer->best.group_count = subsets[all].groups;
		for (unsigned int left = all; left; left ^= subsets[left].first_group)
			for (unsigned int rest = subsets[left].first_group; rest; rest &= rest - 1)
				packer->best.group_of[__builtin_ctz(rest)] =
					subsets[left].groups - 1;
	}
	packer->best.lower_bound = packer->best.group_count;
}
