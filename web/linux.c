/* Stands in for the calls that emscripten lacks or gets wrong. */
#include "web/linux.h"

#include <errno.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

static int lack(void)
{
	errno = ENOSYS;
	return -1;
}

long syscall(long number, ...)
{
	(void)number;
	return lack();
}

int prctl(int option, ...)
{
	(void)option;
	return lack();
}

int clone(int (*function)(void *), void *stack, int flags, void *argument, ...)
{
	(void)function, (void)stack, (void)flags, (void)argument;
	return lack();
}

/* Emscripten 3.1.6 cuts this offset to 32 bits, and a perf.data has its header's parts at its end.
 */
ssize_t pread(int fd, void *buffer, size_t size, off_t offset)
{
	const off_t before = lseek(fd, 0, SEEK_CUR);
	const ssize_t got = lseek(fd, offset, SEEK_SET) < 0 ? -1 : read(fd, buffer, size);

	lseek(fd, before, SEEK_SET);
	return got;
}

char *secure_getenv(const char *name)
{
	(void)name;
	return NULL;
}
