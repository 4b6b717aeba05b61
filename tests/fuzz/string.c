/*
 * The first byte picks the machine and the target, the second the flags and the function.
 * An input of odd length may have foreign spellings, and any other is described. Some are searches.
 */
#include "lib/lib.h"
#include "tests/fuzz/common.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct ppe_options options = { .size = sizeof(options), .text_length = size - 2 };
	struct ppe_result *result;
	int status;

	if (size < 3)
		return 0;
	options.flags = (data[1] & 0x1f) | (data[1] & 0x20 ? PPE_SEMICOLONS : 0) |
			(data[0] & 8 ? PPE_ALL_USER | PPE_TASK_ONLY : 0);
	options.flags |= size % 2 ? PPE_FOREIGN : PPE_DESCRIBE;
	options.cpus = data[0] & 16 ? "1-2" : NULL;
	if (data[1] == 0xff) {
		char *words = strndup((const char *)data + 2, size - 2);
		const struct ppe_list_options list = { .size = sizeof(list),
						       .flags = data[0] & 0x80 ? PPE_LIST_BEST : 0,
						       .search = words };

		status = ppe_search(some_fixture(data[0]), &list, NULL, &result, NULL);
		examine(status, result);
		free(words);
		return 0;
	}
	if ((data[1] & 0xc0) == 0x40) {
		const struct ppe_plan_options plan = { .size = sizeof(plan),
						       .flags = data[0] >> 5 & 3,
						       .in_every_group = data[0] & 0x80 ?
										 "cycles,cs" :
										 NULL };

		status = ppe_plan(some_fixture(data[0]), (const char *)data + 2, &options, &plan,
				  &result, NULL);
		examine(status, result);
		return 0;
	}
	status = (data[1] & 0x80 ? data[1] & 0x40 ? ppe_emit : ppe_migrate : ppe_resolve)(
		some_fixture(data[0]), (const char *)data + 2, &options, &result, NULL);
	examine(status, result);
	return 0;
}
