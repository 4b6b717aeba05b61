#include "tests/fuzz/common.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	exercise(&(struct ppe_machine_options){ .size = sizeof(struct ppe_machine_options),
						.path = as_file(data, size),
						.events_table = TEST_TABLE });
	return 0;
}
