/* The packer, against a search that tries every way of sharing the sets out. */
#include "plan/pack.h"
#include "tests/unit/support.h"

enum { EVENTS = 16, MOST_SETS = 15 };

/* A group takes `all` events, of which `choosy` may be among the first few. */
struct rule {
	int all, choosy;
};

struct search {
	struct rule rule;
	unsigned int sets[MOST_SETS], groups[MOST_SETS];
	size_t count, fewest;
};

static bool set_fits(struct rule rule, unsigned int set)
{
	return __builtin_popcount(set) <= rule.all && __builtin_popcount(set & 0x1f) <= rule.choosy;
}

static bool fits(void *rule, const uint32_t *events, size_t count)
{
	unsigned int set = 0;

	for (size_t i = 0; i < count; i++)
		set |= 1U << events[i];
	return set_fits(*(struct rule *)rule, set);
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static void try_every_way(struct search *search, size_t set, size_t used)
{
	if (used >= search->fewest)
		return;
	if (set == search->count) {
		search->fewest = used;
		return;
	}
	for (size_t group = 0; group <= used; group++) {
		unsigned int before = search->groups[group];

		search->groups[group] |= search->sets[set];
		if (set_fits(search->rule, search->groups[group]))
			try_every_way(search, set + 1, used + (group == used));
		search->groups[group] = before;
	}
}

static struct ppe_event_set random_set(struct rule rule, unsigned int *set)
{
	struct ppe_event_set events = { 0 };

	do {
		*set = 0;
		for (unsigned int n = 1 + below(4); n--;)
			*set |= 1U << below(EVENTS);
	} while (!set_fits(rule, *set));
	for (uint32_t index = 0; index < EVENTS; index++)
		if (*set >> index & 1)
			PPE_PUSH(scratch, &events, index);
	return events;
}

/* From 14 sets on it is the search by ejection that has to find the fewest. */
static void finds_the_fewest_groups(void)
{
	struct ppe_event_size sizes[EVENTS];

	seed = 1;
	for (size_t i = 0; i < EVENTS; i++)
		sizes[i] = (struct ppe_event_size){ 1, i < 5 ? 2 : 1 };
	for (size_t round = 0; round < 600; round++) {
		struct search search = { .rule = { 4 + (int)(round % 3), 1 + (int)(round % 2) },
					 .count = 1 + round % MOST_SETS,
					 .fewest = MOST_SETS + 1 };
		struct ppe_pack_problem problem = { .event_count = EVENTS,
						    .sizes = sizes,
						    .capacity = search.rule.all,
						    .fits = fits,
						    .context = &search.rule,
						    .effort = 50000 };
		struct ppe_packing packing;

		for (size_t i = 0; i < search.count; i++)
			PPE_PUSH(scratch, &problem.sets, random_set(search.rule, &search.sets[i]));
		try_every_way(&search, 0, 0);
		packing = ppe_pack(scratch, &problem);
		CU_ASSERT_EQUAL(packing.group_count, search.fewest);
		CU_ASSERT(packing.lower_bound <= search.fewest);
		for (size_t i = 0; i < search.count; i++)
			search.groups[packing.group_of[i]] |= search.sets[i];
		for (size_t i = 0; i < packing.group_count; i++)
			CU_ASSERT(search.groups[i] && set_fits(search.rule, search.groups[i]));
	}
}

static bool has_at_most_eight(void *unused, const uint32_t *events, size_t count)
{
	(void)unused;
	(void)events;
	return count <= 8;
}

/* Full groups of eight are cut into sets of two to five, and shuffled. Best fit cannot undo that.
 */
static void finds_a_planted_packing(void)
{
	enum { GROUPS = 12, ROUNDS = 20 };
	static const size_t cuts[][3] = { { 5, 3 }, { 4, 2, 2 }, { 3, 3, 2 }, { 3, 3, 2 } };
	struct ppe_event_size sizes[8 * GROUPS];

	seed = 2;
	for (size_t i = 0; i < PPE_COUNT(sizes); i++)
		sizes[i] = (struct ppe_event_size){ 1, 1 };
	for (int round = 0; round < ROUNDS; round++) {
		struct ppe_pack_problem problem = { .sizes = sizes,
						    .capacity = 8,
						    .fits = has_at_most_eight,
						    .lower_bound = GROUPS,
						    .effort = 50000 };

		for (size_t group = 0; group < GROUPS; group++) {
			const size_t *cut = ANY_OF(cuts);

			for (size_t i = 0; i < 3 && cut[i]; i++) {
				struct ppe_event_set set = { 0 }, *other;

				while (set.count < cut[i])
					PPE_PUSH(scratch, &set, problem.event_count++);
				PPE_PUSH(scratch, &problem.sets, set);
				other = &problem.sets.items[below(problem.sets.count)];
				problem.sets.items[problem.sets.count - 1] = *other;
				*other = set;
			}
		}
		CU_ASSERT_EQUAL(ppe_pack(scratch, &problem).group_count, GROUPS);
	}
}

SUITE(pack, TEST(finds_a_planted_packing), TEST(finds_the_fewest_groups));
