/* Starts, stops and reads open events. Those that return int give 0 or a negated errno. */
#include "count/counters.h"

#include <errno.h>
#include <sys/ioctl.h>
#include <time.h>

/* The library builds without the kernel's headers, as musl has none. */
#define PERF_EVENT_IOC_ENABLE _IO('$', 0)
#define PERF_EVENT_IOC_DISABLE _IO('$', 1)

/* What PERF_FORMAT_GROUP gives, in 64-bit words. A value's id and lost samples may follow it. */
enum { MEMBER_COUNT, TIME_ENABLED, TIME_RUNNING, FIRST_VALUE, MOST_WORDS_FOR_A_MEMBER = 3 };

/* How long one call waits in all for children to finish forking or exiting. */
enum { QUICK_RETRIES = 16, PAUSE_NS = 100000, MOST_PAUSES = 10000, MOST_PAUSES_TO_ATTACH = 500 };

/* Members are opened enabled, so a group follows its leader. An error does not stop the rest. */
static void switch_groups(struct ppe_counters *counters, const struct ppe_kernel_groups *groups,
			  unsigned long request, int *status)
{
	bool left_to_exec = counters->options.flags & PPE_OPEN_ON_EXEC &&
			    !counters->enabled_before && request == PERF_EVENT_IOC_ENABLE;

	for (size_t i = 0; i < groups->count; i++) {
		const struct ppe_kernel_group *group = groups->items[i];

		if (left_to_exec && group->target == PPE_FOR_TASKS)
			continue;
		for (size_t j = 0; j < group->opened.count; j++) {
			int result =
				counters->syscalls.ioctl(counters->syscalls.context,
							 group->opened.items[j].fds[0], request, 0);

			*status = *status ? *status : result;
		}
	}
}

/* count/clocks.c has the reasons for this order. */
int ppe_enable_all(struct ppe_counters *counters)
{
	int status = 0;

	ppe_tool_times_start(&counters->tool_times);
	if (!counters->pmu_clocks_run_free || !counters->enabled_before)
		switch_groups(counters, &counters->pmu_clocks, PERF_EVENT_IOC_ENABLE, &status);
	switch_groups(counters, &counters->kernel_groups, PERF_EVENT_IOC_ENABLE, &status);
	switch_groups(counters, &counters->cpu_clocks, PERF_EVENT_IOC_ENABLE, &status);
	counters->enabled_before = true;
	return status;
}

int ppe_disable_all(struct ppe_counters *counters)
{
	int status = 0;

	switch_groups(counters, &counters->cpu_clocks, PERF_EVENT_IOC_DISABLE, &status);
	switch_groups(counters, &counters->kernel_groups, PERF_EVENT_IOC_DISABLE, &status);
	if (!counters->pmu_clocks_run_free)
		switch_groups(counters, &counters->pmu_clocks, PERF_EVENT_IOC_DISABLE, &status);
	ppe_tool_times_stop(&counters->tool_times);
	return status;
}

size_t ppe_most_words_read(size_t members)
{
	return FIRST_VALUE + MOST_WORDS_FOR_A_MEMBER * members;
}

/* __perf_read_group_add() gives ECHILD while a child has only some of the members. */
static long read_patiently(struct ppe_counters *counters, int fd, size_t size, int *pauses_left)
{
	for (int tries = 1;; tries++) {
		long got = counters->syscalls.read(counters->syscalls.context, fd, counters->buffer,
						   size);

		if (got == -ECHILD && tries > QUICK_RETRIES && !*pauses_left)
			return got;
		if (got != -ECHILD && got != -EINTR)
			return got;
		if (got == -ECHILD && tries > QUICK_RETRIES) {
			--*pauses_left;
			nanosleep(&(struct timespec){ .tv_nsec = PAUSE_NS }, NULL);
		}
	}
}

static int read_kernel_group(struct ppe_counters *counters, struct ppe_kernel_group *group,
			     int *pauses_left)
{
	uint64_t format = group->members.items[0].attr.read_format;
	size_t stride = 1 + !!(format & PPE_FORMAT_ID) + !!(format & PPE_FORMAT_LOST);
	size_t size = (FIRST_VALUE + stride * group->members.count) * sizeof(uint64_t);
	const uint64_t *words = counters->buffer;

	group->unread = NULL;
	for (size_t i = 0; i < group->opened.count; i++) {
		struct ppe_opened *opened = &group->opened.items[i];
		long got = read_patiently(counters, opened->fds[0], size, pauses_left);

		/* __perf_read() */
		if (!got) {
			group->unread = PPE_PINNED_GROUP_STOPPED;
			return 0;
		}
		if (got == -ECHILD) {
			group->unread =
				"the kernel would not read this group, as a child kept only a part of it";
			return -ECHILD;
		}
		if ((size_t)got != size || words[MEMBER_COUNT] != group->members.count) {
			group->unread = "reading it failed";
			return got < 0 ? (int)got : -EIO;
		}
		opened->latest.enabled = words[TIME_ENABLED];
		opened->latest.running = words[TIME_RUNNING];
		for (size_t j = 0; j < group->members.count; j++)
			opened->latest.values[j] = words[FIRST_VALUE + stride * j];
	}
	return 0;
}

static void read_groups(struct ppe_counters *counters, const struct ppe_kernel_groups *groups,
			int *pauses_left, int *status)
{
	for (size_t i = 0; i < groups->count; i++) {
		int result = read_kernel_group(counters, groups->items[i], pauses_left);

		*status = *status ? *status : result;
	}
}

bool ppe_groups_are_whole(struct ppe_counters *counters)
{
	int pauses_left = MOST_PAUSES_TO_ATTACH, status = 0;

	read_groups(counters, &counters->kernel_groups, &pauses_left, &status);
	read_groups(counters, &counters->pmu_clocks, &pauses_left, &status);
	return status != -ECHILD;
}

int ppe_read_all(struct ppe_counters *counters)
{
	int pauses_left = MOST_PAUSES, status = 0;

	read_groups(counters, &counters->cpu_clocks, &pauses_left, &status);
	read_groups(counters, &counters->kernel_groups, &pauses_left, &status);
	if (counters->pmu_clocks.count && ppe_needs_pmu_clocks(counters)) {
		read_groups(counters, &counters->pmu_clocks, &pauses_left, &status);
		ppe_note_pmu_clocks(counters);
	}
	ppe_tool_times_read(&counters->tool_times);
	ppe_add_up_counts(counters);
	return status;
}

static void keep_readings(const struct ppe_kernel_groups *groups)
{
	for (size_t i = 0; i < groups->count; i++) {
		struct ppe_kernel_group *group = groups->items[i];

		group->unread_earlier = group->unread;
		group->uncounted_earlier = group->uncounted;
		for (size_t j = 0; j < group->opened.count; j++) {
			struct ppe_opened *opened = &group->opened.items[j];

			opened->earlier.enabled = opened->latest.enabled;
			opened->earlier.running = opened->latest.running;
			memcpy(opened->earlier.values, opened->latest.values,
			       group->members.count * sizeof(uint64_t));
		}
	}
}

void ppe_start_interval(struct ppe_counters *counters)
{
	counters->tool_times.earlier = counters->tool_times.when_read;
	keep_readings(&counters->cpu_clocks);
	keep_readings(&counters->pmu_clocks);
	keep_readings(&counters->kernel_groups);
}
