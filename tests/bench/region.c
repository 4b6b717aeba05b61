/*
 * Times an empty region of four events, through the library and with bare system calls.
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

enum { ROUNDS = 2000, PAIRS = 101, MOST_GROUPS = 8, NAMES = 4 };

static long calls;
static int leaders[MOST_GROUPS];
static size_t leader_count;
static bool knows_leaders;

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

/* The library reads each group through its leader, so this also finds those for the bare calls. */
static long counted_read(void *context, int fd, void *buffer, size_t size)
{
	(void)context;
	calls++;
	if (!knows_leaders && leader_count < MOST_GROUPS)
		leaders[leader_count++] = fd;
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

static double time_library(struct ppe_region *region)
{
	const double start = now_us();
	double totals[NAMES];

	for (int i = 0; i < ROUNDS; i++)
		if (ppe_region_start(region) || ppe_region_stop(region) ||
		    ppe_region_read(region, totals))
			exit(1);
	return (now_us() - start) / ROUNDS;
}

static double time_bare_calls(void)
{
	const double start = now_us();
	uint64_t words[8];

	for (int i = 0; i < ROUNDS; i++) {
		for (size_t j = 0; j < leader_count; j++)
			ioctl(leaders[j], PERF_EVENT_IOC_ENABLE, 0);
		for (size_t j = 0; j < leader_count; j++)
			ioctl(leaders[j], PERF_EVENT_IOC_DISABLE, 0);
		for (size_t j = 0; j < leader_count; j++)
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
	const char *const names[NAMES] = { "cycles:u", "instructions:u", "branches:u",
					   "branch-misses:u" };
	struct ppe_region_options region_options = { .size = sizeof(region_options),
						     .opening = &open_options };
	struct ppe_region *region;
	double totals[NAMES];

	if (ppe_machine_open(&options, &region_options.machine, NULL) ||
	    ppe_region_open(names, NAMES, &region_options, &region, NULL) ||
	    ppe_region_read(region, totals))
		return 1;
	knows_leaders = true;
	time_library(region);
	calls = 0;
	for (int i = 0; i < PAIRS; i++)
		printf("%s[%.4f,%.4f]", i ? "," : "{\"pairs\":[", time_library(region),
		       time_bare_calls());
	printf("],\"calls\":%.2f,\"bare_calls\":%zu}\n", (double)calls / ROUNDS / PAIRS,
	       3 * leader_count);
	ppe_region_close(region);
	ppe_machine_close(region_options.machine);
	return 0;
}
