#include "count/read.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <time.h>

/* What PERF_FORMAT_GROUP gives, in 64-bit words. */
enum { MEMBER_COUNT, TIME_ENABLED, TIME_RUNNING, FIRST_VALUE };

static uint64_t now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000000000ULL + time.tv_nsec;
}

/* Keeps the first error and goes on, so that as much as possible is switched. */
static void switch_fd(struct ppe_counters *counters, int fd, unsigned long request, int *status)
{
	int result =
		fd < 0 ? 0 : counters->syscalls.ioctl(counters->syscalls.context, fd, request, 0);

	if (!*status)
		*status = result;
}

/* Members are opened enabled, so a group follows its leader. */
static void switch_groups(struct ppe_counters *counters, unsigned long request, bool skip_on_exec,
			  int *status)
{
	for (size_t i = 0; i < counters->kernel_groups.count; i++) {
		const struct ppe_kernel_group *group = counters->kernel_groups.items[i];

		for (size_t j = 0;
		     j < group->opened.count && !(skip_on_exec && group->starts_on_exec); j++)
			switch_fd(counters, group->opened.items[j].fds[0], request, status);
	}
}

/* The clocks run inside the counters' time, so that the gap never looks like multiplexing. */
int ppe_enable_all(struct ppe_counters *counters)
{
	bool left_to_exec = counters->options.flags & PPE_OPEN_ON_EXEC && !counters->enabled_before;
	int status = 0;

	switch_groups(counters, PERF_EVENT_IOC_ENABLE, left_to_exec, &status);
	for (size_t cpu = 0; cpu < counters->clock_count && !left_to_exec; cpu++)
		switch_fd(counters, counters->clock_fds[cpu], PERF_EVENT_IOC_ENABLE, &status);
	counters->enabled_before = true;
	if (!counters->enabled_at)
		counters->enabled_at = now();
	return status;
}

int ppe_disable_all(struct ppe_counters *counters)
{
	int status = 0;

	counters->elapsed += counters->enabled_at ? now() - counters->enabled_at : 0;
	counters->enabled_at = 0;
	for (size_t cpu = 0; cpu < counters->clock_count; cpu++)
		switch_fd(counters, counters->clock_fds[cpu], PERF_EVENT_IOC_DISABLE, &status);
	switch_groups(counters, PERF_EVENT_IOC_DISABLE, false, &status);
	return status;
}

static int read_group(struct ppe_counters *counters, int fd, size_t members)
{
	size_t size = (FIRST_VALUE + members) * sizeof(uint64_t);
	long got;

	do
		got = counters->syscalls.read(counters->syscalls.context, fd, counters->buffer,
					      size);
	while (got == -EINTR);
	/* A pinned group that found no room reads as empty. */
	if (!got)
		memset(counters->buffer, 0, size);
	else if (got > 0 && ((size_t)got != size || counters->buffer[MEMBER_COUNT] != members))
		return -EIO;
	return got < 0 ? (int)got : 0;
}

static double scaled(uint64_t value, uint64_t enabled, uint64_t running)
{
	return running && enabled > running ? (double)value * (double)enabled / (double)running :
					      (double)value;
}

/*
 * The kernel counts a task's time on other CPUs as enabled but not running, just as it does time
 * lost to multiplexing. The clocks say how long the task was where the group could count.
 */
static void correct_for_other_cpus(const struct ppe_counters *counters,
				   const struct ppe_kernel_group *group)
{
	uint64_t eligible = 0;

	for (int cpu = -1;
	     group->timed_cpus && (cpu = ppe_cpuset_next(group->timed_cpus, cpu)) >= 0;)
		eligible += counters->clock_times[cpu];
	for (size_t i = 0; i < group->members.count; i++) {
		struct ppe_count *count = &counters->counts[group->members.items[i]];

		/* Clocks and counters are switched a moment apart, which is no multiplexing either.
		 */
		count->time_enabled = eligible - eligible / 100 > count->time_running ?
					      eligible :
					      count->time_running;
		count->estimate = scaled(count->raw, count->time_enabled, count->time_running);
	}
}

static int read_kernel_group(struct ppe_counters *counters, const struct ppe_kernel_group *group)
{
	const uint64_t *words = counters->buffer;

	for (size_t i = 0; i < group->opened.count; i++) {
		int status =
			read_group(counters, group->opened.items[i].fds[0], group->members.count);

		if (status)
			return status;
		for (size_t j = 0; j < group->members.count; j++) {
			struct ppe_count *count = &counters->counts[group->members.items[j]];

			count->raw += words[FIRST_VALUE + j];
			count->estimate += scaled(words[FIRST_VALUE + j], words[TIME_ENABLED],
						  words[TIME_RUNNING]);
			count->time_enabled += words[TIME_ENABLED];
			count->time_running += words[TIME_RUNNING];
		}
	}
	if (group->opened.count && (group->timed_cpus || !group->multiplexes))
		correct_for_other_cpus(counters, group);
	return 0;
}

int ppe_read_all(struct ppe_counters *counters)
{
	uint64_t elapsed =
		counters->elapsed + (counters->enabled_at ? now() - counters->enabled_at : 0);
	int status = 0;

	for (size_t i = 0; i < counters->job->events.count; i++) {
		struct ppe_count *count = &counters->counts[i];
		bool is_duration = !counters->kernel_group_of[i] && !count->error_number;

		count->raw = count->time_enabled = count->time_running = is_duration ? elapsed : 0;
		count->estimate = (double)count->raw;
	}
	for (size_t cpu = 0; cpu < counters->clock_count && !status; cpu++) {
		if (counters->clock_fds[cpu] >= 0) {
			status = read_group(counters, counters->clock_fds[cpu], 1);
			counters->clock_times[cpu] = counters->buffer[TIME_RUNNING];
		}
	}
	for (size_t i = 0; i < counters->kernel_groups.count && !status; i++)
		status = read_kernel_group(counters, counters->kernel_groups.items[i]);
	return status;
}
