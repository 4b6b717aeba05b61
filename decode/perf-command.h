/* Reads the arguments of `perf stat` and `perf record`, as perf 6.1 to 7.3 take them. */
#ifndef PPE_DECODE_PERF_COMMAND_H
#define PPE_DECODE_PERF_COMMAND_H

#include "base/buffer.h"
#include "pmu/machine.h"

/* What a command line asks of the library. */
struct ppe_perf_command {
	struct ppe_options options;
	struct ppe_buffer events;  /* a line for each string */
	struct ppe_buffer metrics; /* as one list; its `data` is NULL if there is none */
	bool has_thresholds;
	bool may_widen; /* if it has only uncore events, perf counts system-wide unasked */
	PPE_VECTOR(const char *) not_checked; /* a sentence about each thing that is not */
};

/* `command` comes with the caller's `options`. Arguments that perf refuses throw EINVAL. */
void ppe_read_perf_command(const struct ppe_call *call, const char *const *arguments,
			   const char *const *own_options, struct ppe_perf_command *command);

#endif
