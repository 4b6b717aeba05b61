#include "plan/pack.h"

#include "plan/eject.h"
#include "plan/exact.h"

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

/* A bundle comes after every one that it is part of. */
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

/* The kept bundle that holds all of this one, or the number kept. `containing` is by item. */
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

/* Keeps the bundles that are part of no other. Returns, for each, the kept one that it goes with.
 */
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
			tried ? ppe_closest_bin(packer, bins.items + bins.count - tried, tried,
						set) :
				NULL;

		if (!bin) {
			PPE_PUSH(packer->arena, &bins, (struct ppe_bin){ 0 });
			bin = &bins.items[bins.count - 1];
		}
		ppe_put_set(packer, bin, set);
	}
	ppe_keep_bins(packer, bins.items, bins.count);
	return bins.items;
}

/* Bundles of which no two fit together need a group each. */
static size_t count_conflicting_sets(struct ppe_packer *packer)
{
	PPE_VECTOR(struct ppe_bin) conflicting = { 0 };

	for (uint32_t set = 0; set < packer->sets.count && set < MOST_CONFLICTS_TRIED; set++) {
		if (ppe_closest_bin(packer, conflicting.items, conflicting.count, set))
			continue;
		PPE_PUSH(packer->arena, &conflicting, (struct ppe_bin){ 0 });
		ppe_put_set(packer, &conflicting.items[conflicting.count - 1], set);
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
		ppe_pack_exactly(packer);
	else
		ppe_search_by_ejection(packer, bins);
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
