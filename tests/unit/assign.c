#include "driver/core/assign.h"
#include "tests/unit/support.h"

static struct ppe_assignment assignment;
static struct ppe_conflict conflict;

static bool fits(enum ppe_assign_order order, const struct ppe_event_constraint *constraints,
		 size_t count)
{
	const struct ppe_hw_counters counters = { .general = 0xf, .order = order };

	return ppe_assign_counters(&counters, true, constraints, count, &assignment, &conflict);
}

#define FITS(order, ...)                                                  \
	fits(order, (const struct ppe_event_constraint[]){ __VA_ARGS__ }, \
	     PPE_COUNT(((const struct ppe_event_constraint[]){ __VA_ARGS__ })))
#define ON_COUNTERS(mask)          \
	{                          \
		.counters = (mask) \
	}
#define PAIR_OF(mask)                                  \
	{                                              \
		.counters = (mask), .takes_pair = true \
	}

static void the_choosiest_go_first_or_the_earliest(void)
{
	CU_ASSERT(FITS(PPE_FEWEST_CHOICES_FIRST, ON_COUNTERS(0x7), ON_COUNTERS(0x6),
		       ON_COUNTERS(0x4)));
	CU_ASSERT(assignment.counters[0] == 0x1 && assignment.counters[1] == 0x2 &&
		  assignment.counters[2] == 0x4);
	CU_ASSERT(FITS(PPE_FEWEST_CHOICES_FIRST, ON_COUNTERS(0x3), ON_COUNTERS(0x1)));
	CU_ASSERT(!FITS(PPE_IN_OPENING_ORDER, ON_COUNTERS(0x3), ON_COUNTERS(0x1)));
	CU_ASSERT(conflict.constraint == 1 && conflict.conflicting == 0x1 &&
		  conflict.counters == 0x1);
	CU_ASSERT(FITS(PPE_IN_OPENING_ORDER, ON_COUNTERS(0x1), ON_COUNTERS(0x3)));
}

static void a_conflict_names_only_the_events_in_it(void)
{
	CU_ASSERT(!FITS(PPE_FEWEST_CHOICES_FIRST, ON_COUNTERS(0x3), ON_COUNTERS(0xf0),
			ON_COUNTERS(0x3), ON_COUNTERS(0x1)));
	CU_ASSERT(conflict.constraint == 3 && conflict.conflicting == 0x5 &&
		  conflict.counters == 0x3);
}

static void fixed_counters_go_first(void)
{
	CU_ASSERT(FITS(PPE_IN_OPENING_ORDER, ON_COUNTERS(0x1 | PPE_FIXED(0)),
		       ON_COUNTERS(0x1 | PPE_FIXED(0))));
	CU_ASSERT(assignment.counters[0] == PPE_FIXED(0) && assignment.counters[1] == 0x1);
}

static void pairs(void)
{
	CU_ASSERT(FITS(PPE_IN_OPENING_ORDER, ON_COUNTERS(0xf), PAIR_OF(0xf), ON_COUNTERS(0xf)));
	CU_ASSERT(assignment.counters[1] == 0xc && assignment.counters[2] == 0x2);
	/* Counters 1 and 2 are free, but are no aligned pair. */
	CU_ASSERT(!FITS(PPE_IN_OPENING_ORDER, ON_COUNTERS(0x1), ON_COUNTERS(0x8), PAIR_OF(0xf)));
	CU_ASSERT(FITS(PPE_FEWEST_CHOICES_FIRST, PAIR_OF(0xf), PAIR_OF(0xf)));
	CU_ASSERT(!FITS(PPE_FEWEST_CHOICES_FIRST, PAIR_OF(0xf), ON_COUNTERS(0xf), PAIR_OF(0xf)));
}

static void an_erratum_halves_the_general_counters(void)
{
	const struct ppe_event_constraint leaking = { .counters = 0xf, .halves_counters = true };

	CU_ASSERT(FITS(PPE_FEWEST_CHOICES_FIRST, leaking, ON_COUNTERS(0xf),
		       ON_COUNTERS(PPE_FIXED(0))));
	CU_ASSERT(!FITS(PPE_FEWEST_CHOICES_FIRST, ON_COUNTERS(0xf), ON_COUNTERS(0xf), leaking));
	CU_ASSERT(conflict.halved && conflict.constraint == 2);
}

static void equal_values_share_an_extra_register(void)
{
	static const char two[] = "two", other[] = "other";
#define HOLDING(kind, value)                                                              \
	{                                                                                 \
		.counters = 0xff, .registers[0] = { kind, value, .count = 2, .tries = 2 } \
	}
	const struct ppe_event_constraint three_values[] = { HOLDING(two, 1), ON_COUNTERS(0xff),
							     HOLDING(two, 2), HOLDING(two, 3) };

	CU_ASSERT(FITS(PPE_FEWEST_CHOICES_FIRST, HOLDING(two, 1), HOLDING(two, 1), HOLDING(two, 2),
		       HOLDING(other, 3), HOLDING(two, 2)));
	CU_ASSERT(!fits(PPE_FEWEST_CHOICES_FIRST, three_values, PPE_COUNT(three_values)));
	CU_ASSERT(conflict.constraint == 3 && conflict.conflicting == 0x5 &&
		  conflict.need->kind == two);
}

static void more_constraints_than_any_pmu_has_counters(void)
{
	struct ppe_event_constraint constraints[PPE_MAX_COUNTERS + 8];

	for (size_t i = 0; i < PPE_COUNT(constraints); i++)
		constraints[i] = (struct ppe_event_constraint)ON_COUNTERS(UINT64_MAX);
	CU_ASSERT(fits(PPE_FEWEST_CHOICES_FIRST, constraints, PPE_MAX_COUNTERS));
	CU_ASSERT(!fits(PPE_FEWEST_CHOICES_FIRST, constraints, PPE_COUNT(constraints)));
	CU_ASSERT(conflict.constraint == PPE_MAX_COUNTERS && conflict.conflicting == UINT64_MAX);
}

/* perf_assign_events() never moves an event to make room, though that would do here. */
static void the_order_among_equals_decides(void)
{
	CU_ASSERT(!FITS(PPE_FEWEST_CHOICES_FIRST, ON_COUNTERS(0x5), ON_COUNTERS(0x3),
			ON_COUNTERS(0x3)));
	CU_ASSERT(FITS(PPE_FEWEST_CHOICES_FIRST, ON_COUNTERS(0x3), ON_COUNTERS(0x3),
		       ON_COUNTERS(0x5)));
}

SUITE(assign, TEST(the_choosiest_go_first_or_the_earliest),
      TEST(a_conflict_names_only_the_events_in_it), TEST(fixed_counters_go_first), TEST(pairs),
      TEST(an_erratum_halves_the_general_counters), TEST(equal_values_share_an_extra_register),
      TEST(more_constraints_than_any_pmu_has_counters), TEST(the_order_among_equals_decides));
