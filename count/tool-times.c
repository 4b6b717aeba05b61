/* The times that perf's tool events give: of the wall clock, and of CPUs in each mode. */
#include "count/counters.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static const uint64_t second = 1000000000;

/* The lines of /proc/stat start with "cpuN user nice system". As in perf, nice time is left out. */
static void add_cpu_times(struct ppe_tool_times *times, struct ppe_nanoseconds *sum)
{
	const uint64_t tick = second / sysconf(_SC_CLK_TCK);
	FILE *stat = fopen("/proc/stat", "re");
	size_t found = 0;
	char line[256], *next;

	while (stat && fgets(line, sizeof(line), stat) && ppe_after(line, "cpu")) {
		int cpu = (int)strtol(line + 3, &next, 10);
		uint64_t fields[3];

		if (!ppe_is_digit(line[3]) || ppe_cpuset_next(times->cpus, cpu - 1) != cpu)
			continue;
		for (size_t i = 0; i < PPE_COUNT(fields); i++)
			fields[i] = strtoull(next, &next, 10);
		sum->of[PPE_USER_TIME] += fields[0] * tick;
		sum->of[PPE_SYSTEM_TIME] += fields[2] * tick;
		found++;
	}
	if (stat)
		fclose(stat);
	times->lacks_cpus |= found != ppe_cpuset_size(times->cpus);
}

static struct ppe_nanoseconds now(struct ppe_tool_times *times)
{
	struct ppe_nanoseconds values = { 0 };
	struct timespec time;

	if (times->cpus)
		add_cpu_times(times, &values);
	clock_gettime(CLOCK_MONOTONIC, &time);
	values.of[PPE_DURATION_TIME] = time.tv_sec * second + time.tv_nsec;
	return values;
}

static struct ppe_nanoseconds total(struct ppe_tool_times *times)
{
	struct ppe_nanoseconds sum = times->before_start, current;

	if (!times->is_running)
		return sum;
	current = now(times);
	for (int i = PPE_DURATION_TIME; i < PPE_TOOL_TIME_END; i++)
		sum.of[i] += current.of[i] - times->at_start.of[i];
	return sum;
}

void ppe_tool_times_start(struct ppe_tool_times *times)
{
	if (!times->is_running)
		times->at_start = now(times);
	times->is_running = true;
}

void ppe_tool_times_stop(struct ppe_tool_times *times)
{
	times->before_start = total(times);
	times->is_running = false;
}

void ppe_tool_times_read(struct ppe_tool_times *times)
{
	times->when_read = total(times);
}
