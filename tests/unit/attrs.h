/* Puts groups of attrs before the drivers, with no event string in between. */
#ifndef PPE_TESTS_ATTRS_H
#define PPE_TESTS_ATTRS_H

#include "driver/core/simulate.h"
#include "driver/driver.h"
#include "tests/unit/support.h"

#define PMUS "/sys/bus/event_source/devices/"

struct attempt {
	const char *pmu;
	bool generic; /* if not, the attr gets the PMU's type */
	struct ppe_attr attr;
	const char *tracepoint;
};

/* The arguments after the PMU's name are fields of the attr. */
#define ON(name, ...)                                  \
	{                                              \
		.pmu = (name), .attr = { __VA_ARGS__ } \
	}
#define GENERIC_ON(name, ...)                                           \
	{                                                               \
		.pmu = (name), .generic = true, .attr = { __VA_ARGS__ } \
	}

/* Tests may set its target. That and its pinned groups last until the next use_machine(). */
extern struct ppe_simulation sim;
extern struct ppe_open_errors open_errors; /* to the latest group */

void use_machine(struct ppe_machine *machine);
struct ppe_pmu *loaded_pmu(const char *name);
const struct ppe_driver *driver_of(const char *pmu);

/*
 * "opens", or the first open error: a schedule failure in words, such as "does not fit", and any
 * other as "MEMBER ERRNO CODE". A "?" follows one that rests on an assumption.
 */
const char *answer_to(const struct attempt *attempts, size_t count);

#define KERNEL_SAYS(expected, ...)                                                   \
	EXPECT_TEXT(answer_to((const struct attempt[]){ __VA_ARGS__ },               \
			      PPE_COUNT(((const struct attempt[]){ __VA_ARGS__ }))), \
		    expected)

/* The same for `count` copies of one attr. */
const char *answer_to_copies(struct attempt attempt, size_t count);

#define COPIES_GET(expected, count, ...) \
	EXPECT_TEXT(answer_to_copies((struct attempt)__VA_ARGS__, count), expected)

/* Whether the latest group's first open error has this remedy. */
bool remedy_is(enum ppe_remedy_kind kind, unsigned int value);

#endif
