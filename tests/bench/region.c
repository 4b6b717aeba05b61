/*
 * Times an empty region of {cycles,instructions}:u, through the library and with bare system calls.
 *
 *   region MACHINE
 *
 * The host need not have that machine's PMUs: each hardware event is opened as a software one.
 */
#include "perf-parse-event.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { ROUNDS = 2000, PAIRS = 101, MOST_GROUPS = 8 };

static long calls;

static int open_as_software(void *context, const struct perf_event_attr *attr, int pid, int cpu,
			    int group_fd, unsigned long flags)
{
	struct perf_event_attr own = *attr;
	long fd;

	(void)context;
	own.size = sizeof(own);
	own.config = attr->type == PERF_TYPE_SOFTWARE ? attr->config : PERF_COUNT_SW_PAGE_FAULTS;
	own.type = PERF_TYPE_SOFTWARE;
	fd = syscall(SYS_perf_event_open, &own, pid, cpu < 0 ? cpu : 0, group_fd, flags);
	return fd < 0 ? -errno : (int)fd;
}

static long counted_read(void *context, int fd, void *buffer, size_t size)
{
	(void)context;
	calls++;
	return read(fd, buffer, size);
}

static int counted_ioctl(void *context, int fd, unsigned long request, unsigned long argument)
{
	(void)context;
	calls++;
	return ioctl(fd, request, argument);
}

static int plain_close(void *context, int fd)
{
	(void)context;
	return close(fd);
}

static double now_us(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double)time.tv_sec * 1e6 + (double)time.tv_nsec / 1e3;
}

static double time_library(struct ppe_counters *counters)
{
	const double start = now_us();

	for (int i = 0; i < ROUNDS; i++)
		if (ppe_counters_enable(counters) || ppe_counters_disable(counters) ||
		    ppe_counters_read(counters))
			exit(1);
	return (now_us() - start) / ROUNDS;
}

static double time_bare_calls(const int *leaders, size_t count)
{
	const double start = now_us();
	uint64_t words[8];

	for (int i = 0; i < ROUNDS; i++) {
		for (size_t j = 0; j < count; j++)
			ioctl(leaders[j], PERF_EVENT_IOC_ENABLE, 0);
		for (size_t j = 0; j < count; j++)
			ioctl(leaders[j], PERF_EVENT_IOC_DISABLE, 0);
		for (size_t j = 0; j < count; j++)
			if (read(leaders[j], words, sizeof(words)) < 0)
				exit(1);
	}
	return (now_us() - start) / ROUNDS;
}

int main(int argc, char **argv)
{
	const struct ppe_syscalls syscalls = { sizeof(syscalls), NULL,		open_as_software,
					       counted_read,	 counted_ioctl, plain_close };
	const struct ppe_machine_options options = { .size = sizeof(options),
						     .flags = PPE_MACHINE_NO_TABLE,
						     .path = argv[argc - 1] };
	const struct ppe_open_options open_options = { .size = sizeof(open_options),
						       .syscalls = &syscalls };
	struct ppe_counters *counters;
	struct ppe_machine *machine;
	struct ppe_result *result;
	int leaders[MOST_GROUPS];
	size_t count = 0;

	if (ppe_machine_open(&options, &machine, NULL) ||
	    ppe_resolve(machine, "{cycles,instructions}:u", NULL, &result, NULL) ||
	    ppe_counters_open(result, &open_options, &counters, NULL))
		return 1;
	for (size_t i = 0; ppe_counters_descriptor(counters, i) && count < MOST_GROUPS; i++) {
		const struct ppe_descriptor *open = ppe_counters_descriptor(counters, i);

		if (ppe_event_leader(ppe_result_event(result, open->event)) == open->event)
			leaders[count++] = open->fd;
	}
	time_library(counters);
	calls = 0;
	for (int i = 0; i < PAIRS; i++)
		printf("%s[%.4f,%.4f]", i ? "," : "{\"pairs\":[", time_library(counters),
		       time_bare_calls(leaders, count));
	printf("],\"calls\":%.2f,\"bare_calls\":%zu}\n", (double)calls / ROUNDS / PAIRS, 3 * count);
	ppe_counters_close(counters);
	ppe_result_free(result);
	ppe_machine_close(machine);
	return 0;
}
