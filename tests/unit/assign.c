#include "driver/assign.h"
#include "tests/unit/support.h"

static struct ppe_assignment assignment;
static struct ppe_conflict conflict;

#define FITS(scheduler, pinned, ...)                                                              \
	ppe_assign_counters(scheduler, pinned, (const struct ppe_demand[]){ __VA_ARGS__ },        \
			    PPE_COUNT(((const struct ppe_demand[]){ __VA_ARGS__ })), &assignment, \
			    &conflict)
#define ANY_OF(mask)               \
	{                          \
		.counters = (mask) \
	}
#define PAIR_OF(mask)                                  \
	{                                              \
		.counters = (mask), .takes_pair = true \
	}

static void earlier_events_move_or_stay(void)
{
	CU_ASSERT(FITS(PPE_MOVES_EVENTS, 0, ANY_OF(0x7), ANY_OF(0x6), ANY_OF(0x4)));
	CU_ASSERT(assignment.counters[0] == 0x1 && assignment.counters[1] == 0x2 &&
		  assignment.counters[2] == 0x4);
	CU_ASSERT(FITS(PPE_MOVES_EVENTS, 0, ANY_OF(0x3), ANY_OF(0x1)));
	CU_ASSERT(!FITS(PPE_FIRST_FIT, 0, ANY_OF(0x3), ANY_OF(0x1)));
	CU_ASSERT(conflict.demand == 1 && conflict.rivals == 0x1 && conflict.counters == 0x1);
	CU_ASSERT(FITS(PPE_FIRST_FIT, 0, ANY_OF(0x1), ANY_OF(0x3)));
}

static void a_conflict_names_only_the_rivals(void)
{
	CU_ASSERT(!FITS(PPE_MOVES_EVENTS, 0, ANY_OF(0x3), ANY_OF(0xf0), ANY_OF(0x3), ANY_OF(0x1)));
	CU_ASSERT(conflict.demand == 3 && conflict.rivals == 0x5 && conflict.counters == 0x3);
}

static void fixed_counters_go_first(void)
{
	CU_ASSERT(FITS(PPE_FIRST_FIT, 0, ANY_OF(0x1 | PPE_FIXED(0)), ANY_OF(0x1 | PPE_FIXED(0))));
	CU_ASSERT(assignment.counters[0] == PPE_FIXED(0) && assignment.counters[1] == 0x1);
}

static void pairs(void)
{
	CU_ASSERT(FITS(PPE_FIRST_FIT, 0, ANY_OF(0xf), PAIR_OF(0xf), ANY_OF(0xf)));
	CU_ASSERT(assignment.counters[1] == 0xc && assignment.counters[2] == 0x2);
	/* Counters 1 and 2 are free, but are no aligned pair. */
	CU_ASSERT(!FITS(PPE_FIRST_FIT, 0, ANY_OF(0x1), ANY_OF(0x8), PAIR_OF(0xf)));
	CU_ASSERT(FITS(PPE_MOVES_EVENTS, 0, PAIR_OF(0xf), PAIR_OF(0xf)));
	CU_ASSERT(!FITS(PPE_MOVES_EVENTS, 0, PAIR_OF(0xf), ANY_OF(0xf), PAIR_OF(0xf)));
}

static void a_pinned_event_is_there_first(void)
{
	CU_ASSERT(FITS(PPE_MOVES_EVENTS, 0x3 | PPE_FIXED(1), ANY_OF(PPE_FIXED(1)), ANY_OF(0x3)));
	CU_ASSERT(!FITS(PPE_MOVES_EVENTS, 0x3, ANY_OF(0x3), ANY_OF(0x3)));
	CU_ASSERT(conflict.demand == 1 && conflict.rivals == 0x1);
}

static void equal_values_share_an_extra_register(void)
{
	static const char two[] = "two", other[] = "other";
#define HOLDING(kind, value)         \
	{ .counters = 0xff,          \
	  .extra_register = (kind),  \
	  .extra_register_count = 2, \
	  .extra_value = (value) }

	CU_ASSERT(FITS(PPE_MOVES_EVENTS, 0, HOLDING(two, 1), HOLDING(two, 1), HOLDING(two, 2),
		       HOLDING(other, 3), HOLDING(two, 2)));
	CU_ASSERT(!FITS(PPE_MOVES_EVENTS, 0, HOLDING(two, 1), ANY_OF(0xff), HOLDING(two, 2),
			HOLDING(two, 3)));
	CU_ASSERT(conflict.demand == 3 && conflict.rivals == 0x5 && !conflict.counters);
}

static void more_demands_than_any_pmu_has_counters(void)
{
	struct ppe_demand demands[PPE_MAX_COUNTERS + 8];

	for (size_t i = 0; i < PPE_COUNT(demands); i++)
		demands[i] = (struct ppe_demand)ANY_OF(UINT64_MAX);
	CU_ASSERT(ppe_assign_counters(PPE_MOVES_EVENTS, 0, demands, PPE_MAX_COUNTERS, &assignment,
				      &conflict));
	CU_ASSERT(!ppe_assign_counters(PPE_MOVES_EVENTS, 0, demands, PPE_COUNT(demands),
				       &assignment, &conflict));
	CU_ASSERT(conflict.demand == PPE_MAX_COUNTERS && conflict.rivals == UINT64_MAX);
}

/* Hall's theorem: events fit unless some of them have fewer counters between them than they are. */
static bool has_matching(const struct ppe_demand *demands, size_t count)
{
	for (unsigned int subset = 1; subset < 1U << count; subset++) {
		uint64_t counters = 0;

		for (size_t i = 0; i < count; i++)
			counters |= subset >> i & 1 ? demands[i].counters : 0;
		if (__builtin_popcountll(counters) < __builtin_popcount(subset))
			return false;
	}
	return true;
}

static void every_group_of_four_on_four_counters(void)
{
	size_t wrong = 0;

	for (unsigned int masks = 0; masks <= 0xffff; masks++) {
		struct ppe_demand demands[4];
		uint64_t used = 0;
		bool fits;

		for (size_t i = 0; i < PPE_COUNT(demands); i++)
			demands[i] = (struct ppe_demand)ANY_OF(masks >> 4 * i & 0xf);
		fits = ppe_assign_counters(PPE_MOVES_EVENTS, 0, demands, PPE_COUNT(demands),
					   &assignment, &conflict);
		for (size_t i = 0; fits && i < PPE_COUNT(demands); i++)
			used += assignment.counters[i] & demands[i].counters;
		wrong += fits != has_matching(demands, PPE_COUNT(demands)) || (fits && used != 0xf);
	}
	CU_ASSERT_EQUAL(wrong, 0);
}

SUITE(assign, TEST(earlier_events_move_or_stay), TEST(a_conflict_names_only_the_rivals),
      TEST(fixed_counters_go_first), TEST(pairs), TEST(a_pinned_event_is_there_first),
      TEST(equal_values_share_an_extra_register), TEST(more_demands_than_any_pmu_has_counters),
      TEST(every_group_of_four_on_four_counters));
