/* The first byte picks the machine, the second the flags. The rest is what -M would be given. */
#include "lib/lib.h"
#include "tests/fuzz/common.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *text = size < 2 ? NULL : strndup((const char *)data + 2, size - 2);
	struct ppe_options options = { .size = sizeof(options) };
	struct ppe_metric_definition own = { .size = sizeof(own), .name = "own" };
	const struct ppe_metric_definition *const definitions[] = { &own, NULL };
	struct ppe_plan_options plan = { .size = sizeof(plan), .metrics = text };
	struct ppe_result *result;
	int status;

	if (!text)
		return 0;
	options.flags = (data[1] & 8 ? PPE_KEEP_GOING : 0) | (data[1] & 16 ? PPE_SYSTEM_WIDE : 0);
	plan.flags = data[1] & 7;
	/* Or it is a formula by itself, and its own threshold. */
	if (data[1] & 32) {
		own.formula = own.threshold = own.groups = text;
		plan.definitions = definitions;
		plan.metrics = "own";
	}
	status = ppe_plan(some_fixture(data[0]), "", &options, &plan, &result, NULL);
	free(text);
	examine(status, result);
	return 0;
}
