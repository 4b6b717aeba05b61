/*
 * Counts a region that visits some CPUs and touches pages on each, twice with a reset between.
 *
 *   region [pinned] CPU,CPU... NAME...
 *
 * It prints JSON about the second time: the totals, their shares and how many reads they took.
 */
#include "perf-parse-event.h"

#include <err.h>
#include <errno.h>
#include <linux/perf_event.h>
#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { PAGES = 100, MOST_NAMES = 32 };

static int open_event(void *reads, const struct perf_event_attr *attr, int pid, int cpu,
		      int group_fd, unsigned long flags)
{
	const long fd = syscall(SYS_perf_event_open, attr, pid, cpu, group_fd, flags);

	(void)reads;
	return fd < 0 ? -errno : (int)fd;
}

static long read_event(void *reads, int fd, void *buffer, size_t size)
{
	const ssize_t got = read(fd, buffer, size);

	++*(int *)reads;
	return got < 0 ? -errno : got;
}

static int switch_event(void *reads, int fd, unsigned long request, unsigned long argument)
{
	(void)reads;
	return ioctl(fd, request, argument) ? -errno : 0;
}

static int close_event(void *reads, int fd)
{
	(void)reads;
	return close(fd) ? -errno : 0;
}

static void work_on(int cpu)
{
	const size_t page = sysconf(_SC_PAGESIZE);
	volatile char *memory = mmap(NULL, PAGES * page, PROT_READ | PROT_WRITE,
				     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	if (memory == MAP_FAILED || sched_setaffinity(0, sizeof(set), &set))
		err(1, "CPU %d", cpu);
	for (size_t i = 0; i < PAGES; i++)
		memory[i * page] = 1;
	/* Long enough for groups to rotate. */
	for (const clock_t start = clock(); clock() - start < CLOCKS_PER_SEC / 10;)
		continue;
}

int main(int argc, char **argv)
{
	const bool pinned = argc > 1 && !strcmp(argv[1], "pinned");
	const int count = argc - 2 - pinned;
	int reads = 0;
	const struct perf_event_attr attr = { .size = sizeof(attr), .pinned = pinned };
	const struct ppe_options resolving = { .size = sizeof(resolving), .attr_template = &attr };
	const struct ppe_syscalls calls = { sizeof(calls), &reads,	 open_event,
					    read_event,	   switch_event, close_event };
	const struct ppe_open_options opening = { .size = sizeof(opening), .syscalls = &calls };
	const struct ppe_region_options options = { sizeof(options), NULL, &resolving, &opening };
	double totals[MOST_NAMES];
	struct ppe_region *region;
	struct ppe_error error;

	if (count < 1 || count > MOST_NAMES)
		errx(2, "usage: region [pinned] CPU,CPU... NAME...");
	if (ppe_region_open((const char *const *)argv + 2 + pinned, count, &options, &region,
			    &error))
		errx(1, "%s", error.message);
	for (int round = 0; round < 2; round++) {
		ppe_region_reset(region);
		ppe_region_start(region);
		for (char *cpus = argv[1 + pinned]; *cpus; cpus += *cpus == ',')
			work_on((int)strtol(cpus, &cpus, 10));
		ppe_region_stop(region);
	}
	reads = 0;
	ppe_region_read(region, totals);
	printf("{\"reads\":%d,\"totals\":[", reads);
	for (int i = 0; i < count; i++)
		printf(isnan(totals[i]) ? "%snull" : "%s%f", i ? "," : "", totals[i]);
	printf("],\"shares\":[");
	for (int i = 0; i < count; i++)
		printf("%s%f", i ? "," : "", ppe_region_status(region, i)->share);
	puts("]}");
	ppe_region_close(region);
	return 0;
}
