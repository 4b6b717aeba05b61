#include "web/linux.h"

#include <errno.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/prctl.h>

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

char *secure_getenv(const char *name)
{
	(void)name;
	return NULL;
}
