/* The first byte is not used, and the rest is the output of perf stat. */
#include "lib/lib.h"
#include "tests/fuzz/common.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	enum { MOST_EVENTS = 16 };
	static struct ppe_result *plan;
	const struct ppe_plan_options options = {
		.size = sizeof(options),
		.metrics =
			"a=task\\-clock/duration_time,b=page\\-faults/msr@tsc@,c=sched:sched_wakeup",
	};
	double counts[MOST_EVENTS];
	struct ppe_result *result;
	int status;

	if (!plan && ppe_plan(some_fixture(0), "sched:sched_wakeup:k", NULL, &options, &plan, NULL))
		abort();
	if (!size)
		return 0;
	status =
		ppe_counts_from_perf(plan, (const char *)data + 1, size - 1, counts, &result, NULL);
	examine(status, result);
	return 0;
}
