/* The reader of strace alone, and all that follows it. */
#include "decode/read/read.h"
#include "tests/fuzz/common.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	decode_with_reader(ppe_read_strace, data, size);
	return 0;
}
