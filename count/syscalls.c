/* The real system calls, and the watch for an exec that drops a task's events. */
#include "count/counters.h"

#include <errno.h>
#include <stdatomic.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

static int kernel_open(void *context, const struct perf_event_attr *attr, int pid, int cpu,
		       int group_fd, unsigned long flags)
{
	long fd = syscall(SYS_perf_event_open, attr, pid, cpu, group_fd, flags);

	(void)context;
	return fd < 0 ? -errno : (int)fd;
}

static long kernel_read(void *context, int fd, void *buffer, size_t size)
{
	ssize_t got = read(fd, buffer, size);

	(void)context;
	return got < 0 ? -errno : got;
}

static int kernel_ioctl(void *context, int fd, unsigned long request, unsigned long argument)
{
	(void)context;
	return ioctl(fd, request, argument) ? -errno : 0;
}

static int kernel_close(void *context, int fd)
{
	(void)context;
	return close(fd) ? -errno : 0;
}

const struct ppe_syscalls ppe_kernel_syscalls = {
	sizeof(struct ppe_syscalls), NULL, kernel_open, kernel_read, kernel_ioctl, kernel_close
};

/*
 * begin_new_exec() calls perf_event_exit_task() for a program that may not be dumped. The events
 * then hold a few microseconds, and read() gives no sign. The side-band records do: any other exec
 * maps the program between its COMM record and the task's EXIT record.
 */

/* From linux/perf_event.h. The buffer is a page of perf_event_mmap_page, and a page of records. */
enum { DATA_HEAD_OFFSET = 1024, RECORD_COMM = 3, RECORD_EXIT = 4, MISC_COMM_EXEC = 1 << 13 };

struct record_header {
	uint32_t type;
	uint16_t misc, size;
};

static size_t page_size(void)
{
	return sysconf(_SC_PAGESIZE);
}

void ppe_exec_watch_open(struct ppe_exec_watch *watch, int pid)
{
	/* With write_backward, the newest record is always at the head. */
	const struct ppe_attr attr = { .type = PPE_TYPE_SOFTWARE,
				       .size = sizeof(attr),
				       .config = PPE_SW_DUMMY,
				       .exclude_kernel = 1,
				       .exclude_hv = 1,
				       .comm = 1,
				       .comm_exec = 1,
				       .mmap = 1,
				       .task = 1,
				       .write_backward = 1 };
	int fd = ppe_kernel_syscalls.open(NULL, (const struct perf_event_attr *)&attr, pid, -1, -1,
					  PPE_FLAG_FD_CLOEXEC);
	void *ring;

	if (fd < 0)
		return;
	/* The mapping keeps the event open. */
	ring = mmap(NULL, 2 * page_size(), PROT_READ, MAP_SHARED, fd, 0);
	close(fd);
	watch->ring = ring == MAP_FAILED ? NULL : ring;
}

static const struct record_header *record_at(const struct ppe_exec_watch *watch, uint64_t position)
{
	return (const void *)((const char *)watch->ring + page_size() + position % page_size());
}

bool ppe_exec_dropped_events(const struct ppe_exec_watch *watch)
{
	const struct record_header *newest, *before;
	uint64_t head;

	if (!watch->ring)
		return false;
	head = *(const volatile uint64_t *)(const void *)((const char *)watch->ring +
							  DATA_HEAD_OFFSET);
	atomic_thread_fence(memory_order_acquire);
	newest = record_at(watch, head);
	before = record_at(watch, head + newest->size);
	return newest->type == RECORD_EXIT && before->type == RECORD_COMM &&
	       before->misc & MISC_COMM_EXEC;
}

void ppe_exec_watch_close(struct ppe_exec_watch *watch)
{
	if (watch->ring)
		munmap(watch->ring, 2 * page_size());
	watch->ring = NULL;
}
