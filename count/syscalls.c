#include "count/syscalls.h"

#include <errno.h>
#include <sys/ioctl.h>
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
