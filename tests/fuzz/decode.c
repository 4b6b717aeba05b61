/* The first byte picks the machine. */
#include "lib/lib.h"
#include "tests/fuzz/common.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *text = size ? strndup((const char *)data + 1, size - 1) : NULL;
	struct ppe_result *result;

	if (text) {
		int status = ppe_decode(some_fixture(data[0]), text, &result, NULL);

		examine(status, result);
	}
	free(text);
	return 0;
}
