/* Each enum of flags has bits of its own, and a flag in the wrong place is refused by name. */
#include "base/error.h"
#include "count/counters.h"
#include "lib/lib.h"
#include "pmu/machine.h"
#include "tests/unit/support.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

/* Holds the names in base/error.c to the header, which is read as text. */
static void each_flag_has_a_bit_and_a_name(void)
{
	FILE *header = fopen("include/perf-parse-event.h", "r");
	uint64_t seen = 0;
	char line[200];

	CU_ASSERT_PTR_NOT_NULL_FATAL(header);
	while (fgets(line, sizeof(line), header)) {
		char *shift = strstr(line, " = 1ULL << ");
		size_t owners = 0;
		uint64_t flag;

		CU_ASSERT_PTR_NULL(strstr(line, " = 1 << "));
		if (!shift)
			continue;
		flag = 1ULL << strtoul(strrchr(shift, '<') + 1, NULL, 10);
		shift[1] = '\0';
		HOLDS(!(seen & flag), line);
		seen |= flag;
		for (enum ppe_flag_kind kind = 0; kind <= PPE_FLAGS_OF_PROVIDED_PMU; kind++) {
			struct ppe_error error;

			if (!ppe_check_flags(flag, kind, &error))
				owners++;
			else
				HOLDS(ppe_after(error.message, line + 1), line);
		}
		HOLDS(owners == 1, line);
	}
	fclose(header);
	CU_ASSERT(seen >> 50);
	CU_ASSERT_EQUAL(ppe_check_flags(~seen, PPE_FLAGS_OF_OPTIONS, NULL), -EINVAL);
}

static void each_function_refuses_a_stray_flag(void)
{
	const struct ppe_open_options open = { .size = sizeof(open), .flags = PPE_KEEP_GOING };
	const struct ppe_options options = { .size = sizeof(options),
					     .flags = PPE_OPEN_KEEP_GOING };
	const struct ppe_machine_options where = { .size = sizeof(where), .flags = PPE_STRICT };
	const struct ppe_list_options list = { .size = sizeof(list), .flags = PPE_RECORD };
	const struct ppe_plan_options plan = { .size = sizeof(plan), .flags = PPE_SYSTEM_WIDE };
	const struct ppe_metric_definition metric = {
		.size = sizeof(metric), .flags = PPE_PLAN_EMIT, .name = "x", .formula = "cs"
	};
	const struct ppe_metric_definition *const metrics[] = { &metric, NULL };
	const struct ppe_plan_options with_metric = { .size = sizeof(plan),
						      .definitions = metrics };
	struct ppe_machine *machine = fixture("vm-no-pmu"), *other;
	struct ppe_counters *counters;
	struct ppe_result *result;
	struct ppe_error error;

	CU_ASSERT_EQUAL(ppe_counters_open(resolve(machine, "cs", 0), &open, &counters, &error),
			-EINVAL);
	EXPECT_TEXT(error.message,
		    "PPE_KEEP_GOING is a flag of ppe_options, and not of ppe_open_options");
	CU_ASSERT_EQUAL(ppe_resolve(machine, "cs", &options, &result, &error), -EINVAL);
	CU_ASSERT(!!ppe_after(error.message, "PPE_OPEN_KEEP_GOING "));
	CU_ASSERT_EQUAL(ppe_machine_open(&where, &other, &error), -EINVAL);
	CU_ASSERT(!!ppe_after(error.message, "PPE_STRICT "));
	CU_ASSERT_EQUAL(ppe_list(machine, &list, &result, &error), -EINVAL);
	CU_ASSERT(!!ppe_after(error.message, "PPE_RECORD "));
	CU_ASSERT_EQUAL(ppe_plan(machine, "cs", NULL, &plan, &result, &error), -EINVAL);
	CU_ASSERT(!!ppe_after(error.message, "PPE_SYSTEM_WIDE "));
	CU_ASSERT_EQUAL(ppe_plan(machine, "cs", NULL, &with_metric, &result, &error), -EINVAL);
	CU_ASSERT(!!ppe_after(error.message, "PPE_PLAN_EMIT "));
}

SUITE(flags, TEST(each_flag_has_a_bit_and_a_name), TEST(each_function_refuses_a_stray_flag));
