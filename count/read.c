#include "count/read.h"

#include "count/totals.h"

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

static uint64_t now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000000000ULL + time.tv_nsec;
}

/* Members are opened enabled, so a group follows its leader. An error does not stop the rest. */
static void switch_groups(struct ppe_counters *counters, struct ppe_kernel_group *const *groups,
			  size_t count, unsigned long request, int *status)
{
	bool left_to_exec = counters->options.flags & PPE_OPEN_ON_EXEC &&
			    !counters->enabled_before && request == PERF_EVENT_IOC_ENABLE;

	for (size_t i = 0; i < count; i++) {
		if (left_to_exec && groups[i]->target == PPE_FOR_TASKS)
			continue;
		for (size_t j = 0; j < groups[i]->opened.count; j++) {
			int result = counters->syscalls.ioctl(counters->syscalls.context,
							      groups[i]->opened.items[j].fds[0],
							      request, 0);

			*status = *status ? *status : result;
		}
	}
}

/* The clocks run inside the counters' time, so that the gap never looks like multiplexing. */
int ppe_enable_all(struct ppe_counters *counters)
{
	int status = 0;

	switch_groups(counters, counters->kernel_groups.items, counters->kernel_groups.count,
		      PERF_EVENT_IOC_ENABLE, &status);
	switch_groups(counters, counters->clocks.items, counters->clocks.count,
		      PERF_EVENT_IOC_ENABLE, &status);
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
	switch_groups(counters, counters->clocks.items, counters->clocks.count,
		      PERF_EVENT_IOC_DISABLE, &status);
	switch_groups(counters, counters->kernel_groups.items, counters->kernel_groups.count,
		      PERF_EVENT_IOC_DISABLE, &status);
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
			group->unread =
				"a pinned group stops for good when it finds no free counter, and this one did";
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

static int read_groups(struct ppe_counters *counters, struct ppe_kernel_group *const *groups,
		       size_t count, int pauses_left)
{
	int status = 0;

	for (size_t i = 0; i < count; i++) {
		int result = read_kernel_group(counters, groups[i], &pauses_left);

		status = status ? status : result;
	}
	return status;
}

bool ppe_groups_are_whole(struct ppe_counters *counters)
{
	return read_groups(counters, counters->kernel_groups.items, counters->kernel_groups.count,
			   MOST_PAUSES_TO_ATTACH) != -ECHILD;
}

int ppe_read_all(struct ppe_counters *counters)
{
	int clocks, groups;

	counters->elapsed_when_read =
		counters->elapsed + (counters->enabled_at ? now() - counters->enabled_at : 0);
	clocks = read_groups(counters, counters->clocks.items, counters->clocks.count, 0);
	groups = read_groups(counters, counters->kernel_groups.items, counters->kernel_groups.count,
			     MOST_PAUSES);
	ppe_add_up_counts(counters);
	return clocks ? clocks : groups;
}

static void keep_readings(struct ppe_kernel_group *const *groups, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		struct ppe_kernel_group *group = groups[i];

		group->unread_earlier = group->unread;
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
	counters->elapsed_earlier = counters->elapsed_when_read;
	keep_readings(counters->clocks.items, counters->clocks.count);
	keep_readings(counters->kernel_groups.items, counters->kernel_groups.count);
}
