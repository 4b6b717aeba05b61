/* The reader of `perf evlist -v` alone, and all that follows it. */
#include "decode/read/read.h"
#include "tests/fuzz/common.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	decode_with_reader(ppe_read_perf_evlist, data, size);
	return 0;
}
