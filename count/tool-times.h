/* The times that perf's tool events give: of the wall clock, and of CPUs in each mode. */
#ifndef PPE_COUNT_TOOL_TIMES_H
#define PPE_COUNT_TOOL_TIMES_H

#include "base/cpuset.h"
#include "pmu/names.h"

struct ppe_nanoseconds {
	uint64_t of[PPE_TOOL_TIME_END];
};

struct ppe_tool_times {
	const struct ppe_cpuset *cpus; /* NULL if only the wall clock is wanted */
	bool is_running, lacks_cpus;   /* /proc/stat could not be read, or left one out */
	struct ppe_nanoseconds at_start, before_start, when_read, earlier;
};

void ppe_tool_times_start(struct ppe_tool_times *times);
void ppe_tool_times_stop(struct ppe_tool_times *times);
void ppe_tool_times_read(struct ppe_tool_times *times);

/* From the start of the interval to the latest read. */
static inline uint64_t ppe_tool_time(const struct ppe_tool_times *times, enum ppe_tool_time which)
{
	return times->when_read.of[which] - times->earlier.of[which];
}

#endif
