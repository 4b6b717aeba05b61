/* The first byte picks the machine, and whether the rest comes from a file or through a pipe. */
#include "decode/log.h"
#include "tests/fuzz/common.h"

#include <fcntl.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	/* A pipe holds this much without a reader. */
	enum { PIPE_ROOM = 64 << 10 };
	struct ppe_log *log;
	int ends[2];

	if (!size || size > PIPE_ROOM)
		return 0;
	if (data[0] & 16 && !pipe(ends) && write(ends[1], data + 1, size - 1) >= 0)
		close(ends[1]);
	else
		ends[0] = open(as_file(data + 1, size - 1), O_RDONLY);
	if (!ppe_log_read(ends[0], "the input", &log, NULL))
		decode_and_free(log, data[0]);
	close(ends[0]);
	return 0;
}
