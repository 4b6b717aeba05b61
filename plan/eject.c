/*
 * The lightest bin is tipped into a pool. A bundle from the pool that fits nowhere forces its way
 * into a bin, and what it pushes out joins the pool. A bundle grows dearer to push out each time
 * that it finds no room, so the awkward ones settle and the easy ones move around them.
 */
#include "plan/eject.h"

struct search {
	struct ppe_packer *packer;
	struct ppe_bin *bins;
	size_t bin_count;
	PPE_VECTOR(uint32_t) pool;
	size_t *prices; /* by bundle */
	struct ppe_bin trial;
	uint64_t random; /* starts alike in every run */
};

static size_t random_below(struct search *search, size_t limit)
{
	search->random = search->random * 6364136223846793005ULL + 1442695040888963407ULL;
	return (search->random >> 33) % limit;
}

static void tip_out_lightest(struct search *search)
{
	struct ppe_bin *lightest = search->bins;

	for (size_t i = 1; i < search->bin_count; i++)
		if (search->bins[i].events.count < lightest->events.count)
			lightest = &search->bins[i];
	for (size_t i = 0; i < lightest->sets.count; i++)
		PPE_PUSH(search->packer->arena, &search->pool, lightest->sets.items[i]);
	*lightest = search->bins[--search->bin_count];
	for (size_t i = 0; i < search->packer->sets.count; i++)
		search->prices[i] = 1;
}

static void sort_dearest_first(const struct search *search, struct ppe_bin *bin)
{
	uint32_t *sets = bin->sets.items;

	for (size_t i = 1; i < bin->sets.count; i++) {
		uint32_t set = sets[i];
		size_t at = i;

		for (; at && search->prices[sets[at - 1]] < search->prices[set]; at--)
			sets[at] = sets[at - 1];
		sets[at] = set;
	}
}

/*
 * Fills `trial` with the newcomer and what of the bin still fits, and returns the price of the
 * rest. It gives up once that reaches `limit`. With `for_real`, the rest goes to the pool.
 */
static size_t refill(struct search *search, const struct ppe_bin *bin, uint32_t newcomer,
		     size_t limit, bool for_real)
{
	struct ppe_packer *packer = search->packer;
	size_t price = 0;

	ppe_empty_bin(&search->trial);
	ppe_put_set(packer, &search->trial, newcomer);
	for (size_t i = 0; i < bin->sets.count && price < limit; i++) {
		uint32_t set = bin->sets.items[i];

		if (ppe_try_set(packer, &search->trial, set) != PPE_DOES_NOT_FIT) {
			ppe_put_set(packer, &search->trial, set);
			continue;
		}
		price += search->prices[set];
		if (for_real)
			PPE_PUSH(packer->arena, &search->pool, set);
	}
	return price;
}

static void force_in(struct search *search, uint32_t set)
{
	size_t first = random_below(search, search->bin_count), lowest = SIZE_MAX;
	struct ppe_bin *cheapest = search->bins, emptied;

	search->prices[set]++;
	for (size_t i = 0; i < search->bin_count; i++) {
		struct ppe_bin *bin = &search->bins[(first + i) % search->bin_count];
		size_t price;

		sort_dearest_first(search, bin);
		price = refill(search, bin, set, lowest, false);
		if (price < lowest) {
			lowest = price;
			cheapest = bin;
		}
	}
	refill(search, cheapest, set, SIZE_MAX, true);
	emptied = *cheapest;
	*cheapest = search->trial;
	search->trial = emptied;
}

static void place_one(struct search *search)
{
	uint32_t *drawn = &search->pool.items[random_below(search, search->pool.count)];
	uint32_t set = *drawn;
	struct ppe_bin *bin = ppe_closest_bin(search->packer, search->bins, search->bin_count, set);

	*drawn = search->pool.items[--search->pool.count];
	if (bin)
		ppe_put_set(search->packer, bin, set);
	else
		force_in(search, set);
}

void ppe_search_by_ejection(struct ppe_packer *packer, struct ppe_bin *bins)
{
	struct search search = {
		.packer = packer,
		.bins = bins,
		.bin_count = packer->best.group_count,
		.prices = PPE_NEW_ARRAY(packer->arena, size_t, packer->sets.count),
	};

	packer->trials = 0;
	while (search.bin_count > packer->best.lower_bound && search.bin_count > 1) {
		tip_out_lightest(&search);
		while (search.pool.count) {
			if (packer->trials > packer->problem->effort)
				return;
			place_one(&search);
		}
		ppe_keep_bins(packer, bins, search.bin_count);
	}
}
