/*
 * The packer. It puts sets of events into the fewest groups, where sets in one group share their
 * common events. This is bin packing with overlapping items, known as VM packing (Sindelar,
 * Sitaraman and Shenoy, 2011) or pagination. It is NP-hard, so ppe_pack() works in steps:
 *
 * 1. A set that is part of another goes wherever that one goes.
 * 2. Best fit decreasing: the heaviest set first, each into the bin that gains the fewest events.
 * 3. If that is above the lower bound, up to 13 sets are packed exactly, by dynamic programming
 *    over their subsets.
 * 4. More sets go to a guided ejection search (Nagata and Bräysy, 2009). It empties the lightest
 *    bin into a pool, and inserts each set of the pool where it fits, or else where the sets that
 *    it ejects have the least penalty. That repeats until the lower bound or `effort` is reached.
 *
 * With four counters, take {a,b,c}, {a,b}, {c,d}, {e,f} and {d,e}. Step 1 drops {a,b}. Step 2 gives
 * {a,b,c} a bin, adds {c,d} to it for one more event, and puts {e,f} and {d,e} into a second. Six
 * events need two groups, so that is the answer, and d is counted in both.
 */
#include "plan/pack.h"

#include "base/map.h"

struct ppe_packer {
	struct ppe_arena *arena;
	const struct ppe_pack_problem *problem;
	struct ppe_event_sets sets; /* none is part of another, and the heaviest is first */
	struct ppe_packing best;    /* of those */
	size_t trials;

	uint32_t *joined;	/* room for every item */
	struct ppe_map answers; /* of `fits`, by the events that it was given */
};

enum { PPE_DOES_NOT_FIT = -1 };

void ppe_event_set_add(struct ppe_arena *arena, struct ppe_event_set *into,
		       const struct ppe_event_set *more)
{
	for (size_t i = 0, at = 0; i < more->count; i++) {
		uint32_t index = more->items[i];

		while (at < into->count && into->items[at] < index)
			at++;
		if (at < into->count && into->items[at] == index)
			continue;
		PPE_PUSH(arena, into, index);
		memmove(into->items + at + 1, into->items + at,
			(into->count - at - 1) * sizeof(index));
		into->items[at] = index;
	}
}

/* A call of `fits` takes about this many times as long as ruling a bin out by its load. */
enum { COST_OF_ASKING = 8 };

static bool fits(struct ppe_packer *packer, size_t count)
{
	static bool yes = true, no = false;
	void **answer = ppe_map_at_bytes(packer->arena, &packer->answers, packer->joined,
					 count * sizeof(*packer->joined));

	if (!*answer) {
		packer->trials += COST_OF_ASKING;
		*answer = packer->problem->fits(packer->problem->context, packer->joined, count) ?
				  &yes :
				  &no;
	}
	return *answer == &yes;
}

/* How many events the bin would gain with the set, or PPE_DOES_NOT_FIT. */
static int try_set(struct ppe_packer *packer, const struct ppe_bin *bin, uint32_t set)
{
	const struct ppe_event_set *held = &bin->events, *more = &packer->sets.items[set];
	size_t count = 0, at = 0, load = bin->load;

	packer->trials++;
	if (!bin->sets.count)
		return (int)more->count;
	for (size_t i = 0; i < more->count; i++) {
		uint32_t index = more->items[i];

		while (at < held->count && held->items[at] < index)
			packer->joined[count++] = held->items[at++];
		if (at < held->count && held->items[at] == index)
			continue;
		packer->joined[count++] = index;
		load += packer->problem->sizes[index].load;
		if (load > packer->problem->capacity)
			return PPE_DOES_NOT_FIT;
	}
	while (at < held->count)
		packer->joined[count++] = held->items[at++];
	return count == held->count || fits(packer, count) ? (int)(count - held->count) :
							     PPE_DOES_NOT_FIT;
}

static void put_set(struct ppe_packer *packer, struct ppe_bin *bin, uint32_t set)
{
	PPE_PUSH(packer->arena, &bin->sets, set);
	ppe_event_set_add(packer->arena, &bin->events, &packer->sets.items[set]);
	bin->load = 0;
	for (size_t i = 0; i < bin->events.count; i++)
		bin->load += packer->problem->sizes[bin->events.items[i]].load;
}

/* The bin that takes the set with the fewest new events, or NULL. */
static struct ppe_bin *closest_bin(struct ppe_packer *packer, struct ppe_bin *bins, size_t count,
				   uint32_t set)
{
	/* A set of one event shares it with no other set, or it would be part of that one. */
	bool may_share = packer->sets.items[set].count > 1;
	struct ppe_bin *closest = NULL;
	int fewest = 0;

	for (size_t i = 0; i < count && (may_share || !closest); i++) {
		int gained = try_set(packer, &bins[i], set);

		if (gained != PPE_DOES_NOT_FIT && (!closest || gained < fewest)) {
			closest = &bins[i];
			fewest = gained;
		}
	}
	return closest;
}

/* Makes these bins the best packing. */
static void keep_bins(struct ppe_packer *packer, const struct ppe_bin *bins, size_t count)
{
	packer->best.group_count = count;
	for (size_t i = 0; i < count; i++)
		for (size_t j = 0; j < bins[i].sets.count; j++)
			packer->best.group_of[bins[i].sets.items[j]] = i;
}

/* In a subset, bit N stands for set N. Without its lowest, this one is known to fit. */
static bool subset_fits(struct ppe_packer *packer, struct ppe_bin *bin, unsigned int subset)
{
	ppe_empty_bin(bin);
	for (unsigned int others = subset & (subset - 1); others; others &= others - 1)
		put_set(packer, bin, __builtin_ctz(others));
	return try_set(packer, bin, __builtin_ctz(subset)) != PPE_DOES_NOT_FIT;
}

/* Dynamic programming over subsets. Afterwards `best` is optimal, and so is its own lower bound. */
static void pack_exactly(struct ppe_packer *packer)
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
		/* The lowest set is in some group, with some of the others. */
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

/*
 * The state of the ejection search. A set's penalty grows each time that it fits nowhere, so that
 * the hard sets stay in their bins and the easy ones move.
 */
struct search {
	struct ppe_packer *packer;
	struct ppe_bin *bins;
	size_t bin_count;
	PPE_VECTOR(uint32_t) pool;
	size_t *penalties; /* by set */
	struct ppe_bin trial;
	uint64_t random; /* starts alike in every run */
};

static size_t random_below(struct search *search, size_t limit)
{
	search->random = search->random * 6364136223846793005ULL + 1442695040888963407ULL;
	return limit ? (search->random >> 33) % limit : 0;
}

static void empty_lightest_bin(struct search *search)
{
	struct ppe_bin *lightest = search->bins;

	for (size_t i = 1; i < search->bin_count; i++)
		if (search->bins[i].events.count < lightest->events.count)
			lightest = &search->bins[i];
	for (size_t i = 0; i < lightest->sets.count; i++)
		PPE_PUSH(search->packer->arena, &search->pool, lightest->sets.items[i]);
	*lightest = search->bins[--search->bin_count];
	for (size_t i = 0; i < search->packer->sets.count; i++)
		search->penalties[i] = 1;
}

static void sort_by_penalty(const struct search *search, struct ppe_bin *bin)
{
	uint32_t *sets = bin->sets.items;

	for (size_t i = 1; i < bin->sets.count; i++) {
		uint32_t set = sets[i];
		size_t at = i;

		for (; at && search->penalties[sets[at - 1]] < search->penalties[set]; at--)
			sets[at] = sets[at - 1];
		sets[at] = set;
	}
}

/*
 * Fills `trial` with the newcomer and the bin's sets that still fit, and returns the penalties of
 * the rest. It gives up once those reach `limit`. With `for_real`, the rest go to the pool.
 */
static size_t refill(struct search *search, const struct ppe_bin *bin, uint32_t newcomer,
		     size_t limit, bool for_real)
{
	struct ppe_packer *packer = search->packer;
	size_t penalty = 0;

	ppe_empty_bin(&search->trial);
	put_set(packer, &search->trial, newcomer);
	for (size_t i = 0; i < bin->sets.count && penalty < limit; i++) {
		uint32_t set = bin->sets.items[i];

		if (try_set(packer, &search->trial, set) != PPE_DOES_NOT_FIT) {
			put_set(packer, &search->trial, set);
			continue;
		}
		penalty += search->penalties[set];
		if (for_real)
			PPE_PUSH(packer->arena, &search->pool, set);
	}
	return penalty;
}

static void insert_by_ejection(struct search *search, uint32_t set)
{
	size_t first = random_below(search, search->bin_count), lowest = SIZE_MAX;
	struct ppe_bin *cheapest = search->bins, emptied;

	search->penalties[set]++;
	for (size_t i = 0; i < search->bin_count; i++) {
		struct ppe_bin *bin = &search->bins[(first + i) % search->bin_count];
		size_t penalty;

		sort_by_penalty(search, bin);
		penalty = refill(search, bin, set, lowest, false);
		if (penalty < lowest) {
			lowest = penalty;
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
	struct ppe_bin *bin = closest_bin(search->packer, search->bins, search->bin_count, set);

	*drawn = search->pool.items[--search->pool.count];
	if (bin)
		put_set(search->packer, bin, set);
	else
		insert_by_ejection(search, set);
}

/* `bins` hold the best packing, and are left in any state. */
static void search_by_ejection(struct ppe_packer *packer, struct ppe_bin *bins)
{
	struct search search = {
		.packer = packer,
		.bins = bins,
		.bin_count = packer->best.group_count,
		.penalties = PPE_NEW_ARRAY(packer->arena, size_t, packer->sets.count),
	};

	packer->trials = 0;
	while (search.bin_count > packer->best.lower_bound && search.bin_count > 1) {
		empty_lightest_bin(&search);
		while (search.pool.count) {
			if (packer->trials > packer->problem->effort)
				return;
			place_one(&search);
		}
		keep_bins(packer, bins, search.bin_count);
	}
}

/* These keep the work linear in a very long list. */
enum { MOST_HOSTS_TRIED = 256, MOST_CONFLICTS_TRIED = 256 };

struct ranked {
	size_t index, count, weight;
};

static int compare_heaviest_first(const void *left, const void *right)
{
	const struct ranked *a = left, *b = right;

	if (a->weight != b->weight)
		return a->weight > b->weight ? -1 : 1;
	if (a->count != b->count)
		return a->count > b->count ? -1 : 1;
	return a->index < b->index ? -1 : 1;
}

/* A set comes after every one that it is part of. */
static struct ranked *rank_sets(struct ppe_arena *arena, const struct ppe_pack_problem *problem)
{
	struct ranked *ranked = PPE_NEW_ARRAY(arena, struct ranked, problem->sets.count);

	for (size_t i = 0; i < problem->sets.count; i++) {
		const struct ppe_event_set *set = &problem->sets.items[i];

		ranked[i] = (struct ranked){ i, set->count, 0 };
		for (size_t j = 0; j < set->count; j++)
			ranked[i].weight += problem->sizes[set->items[j]].weight;
	}
	ppe_sort(ranked, problem->sets.count, sizeof(*ranked), compare_heaviest_first);
	return ranked;
}

static bool is_part_of(const struct ppe_event_set *part, const struct ppe_event_set *whole)
{
	size_t found = 0;

	for (size_t i = 0; i < whole->count && found < part->count; i++)
		found += whole->items[i] == part->items[found];
	return found == part->count;
}

/*
 * The index of the kept set that holds all of this one, else the number kept. `containing` is by
 * event.
 */
static size_t find_host(const struct ppe_packer *packer, const struct ppe_event_set *containing,
			const struct ppe_event_set *set)
{
	const struct ppe_event_set *fewest;

	if (!set->count || !packer->sets.count)
		return 0;
	fewest = &containing[set->items[0]];
	for (size_t i = 1; i < set->count; i++)
		if (containing[set->items[i]].count < fewest->count)
			fewest = &containing[set->items[i]];
	for (size_t i = 0; i < fewest->count && i < MOST_HOSTS_TRIED; i++)
		if (is_part_of(set, &packer->sets.items[fewest->items[i]]))
			return fewest->items[i];
	return packer->sets.count;
}

/* Keeps the sets that are part of no other. Returns, for each, the kept one that it goes with. */
static size_t *keep_whole_sets(struct ppe_packer *packer)
{
	const struct ppe_pack_problem *problem = packer->problem;
	struct ppe_arena *arena = packer->arena;
	const struct ranked *ranked = rank_sets(arena, problem);
	struct ppe_event_set *containing =
		PPE_NEW_ARRAY(arena, struct ppe_event_set, problem->event_count);
	size_t *hosts = PPE_NEW_ARRAY(arena, size_t, problem->sets.count);

	for (size_t i = 0; i < problem->sets.count; i++) {
		const struct ppe_event_set *set = &problem->sets.items[ranked[i].index];
		size_t host = hosts[ranked[i].index] = find_host(packer, containing, set);

		if (host < packer->sets.count)
			continue;
		PPE_PUSH(arena, &packer->sets, *set);
		for (size_t j = 0; j < set->count; j++)
			PPE_PUSH(arena, &containing[set->items[j]], host);
	}
	return hosts;
}

static struct ppe_bin *pack_greedily(struct ppe_packer *packer)
{
	const size_t set_count = packer->sets.count;
	const size_t reach =
		packer->problem->fits ? 2 + 4 * packer->problem->effort / set_count : 0;
	PPE_VECTOR(struct ppe_bin) bins = { 0 };

	for (uint32_t set = 0; set < set_count; set++) {
		size_t tried = bins.count < reach ? bins.count : reach;
		struct ppe_bin *bin =
			tried ? closest_bin(packer, bins.items + bins.count - tried, tried, set) :
				NULL;

		if (!bin) {
			PPE_PUSH(packer->arena, &bins, (struct ppe_bin){ 0 });
			bin = &bins.items[bins.count - 1];
		}
		put_set(packer, bin, set);
	}
	keep_bins(packer, bins.items, bins.count);
	return bins.items;
}

/* Sets of which no two fit together need a group each, which gives a lower bound. */
static size_t count_conflicting_sets(struct ppe_packer *packer)
{
	PPE_VECTOR(struct ppe_bin) conflicting = { 0 };

	for (uint32_t set = 0; set < packer->sets.count && set < MOST_CONFLICTS_TRIED; set++) {
		if (closest_bin(packer, conflicting.items, conflicting.count, set))
			continue;
		PPE_PUSH(packer->arena, &conflicting, (struct ppe_bin){ 0 });
		put_set(packer, &conflicting.items[conflicting.count - 1], set);
	}
	return conflicting.count;
}

static void improve(struct ppe_packer *packer, struct ppe_bin *bins)
{
	struct ppe_packing *best = &packer->best;
	size_t conflicting = count_conflicting_sets(packer);

	if (conflicting > best->lower_bound)
		best->lower_bound = conflicting;
	if (best->group_count <= best->lower_bound)
		return;
	if (packer->sets.count <= PPE_MOST_PACKED_EXACTLY)
		pack_exactly(packer);
	else
		search_by_ejection(packer, bins);
}

static struct ppe_packing number_groups(const struct ppe_packer *packer, size_t *hosts)
{
	size_t *numbers = PPE_NEW_ARRAY(packer->arena, size_t, packer->best.group_count);
	struct ppe_packing packing = { hosts, 0, packer->best.lower_bound };

	for (size_t i = 0; i < packer->problem->sets.count; i++) {
		size_t *number = &numbers[packer->best.group_of[hosts[i]]];

		if (!*number)
			*number = ++packing.group_count;
		packing.group_of[i] = *number - 1;
	}
	if (packing.lower_bound > packing.group_count)
		packing.lower_bound = packing.group_count;
	return packing;
}

struct ppe_packing ppe_pack(struct ppe_arena *arena, const struct ppe_pack_problem *problem)
{
	struct ppe_packer packer = { .arena = arena, .problem = problem };
	size_t *hosts = keep_whole_sets(&packer), count = packer.sets.count;
	struct ppe_bin *bins;

	if (!count)
		return (struct ppe_packing){ 0 };
	packer.best.group_of = PPE_NEW_ARRAY(arena, size_t, count);
	packer.best.lower_bound = problem->lower_bound ? problem->lower_bound : 1;
	packer.joined = PPE_NEW_ARRAY(arena, uint32_t, problem->event_count);
	bins = pack_greedily(&packer);
	if (problem->fits && packer.best.group_count > packer.best.lower_bound)
		improve(&packer, bins);
	return number_groups(&packer, hosts);
}
