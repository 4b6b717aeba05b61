/* How public functions fail: with errno set to match. */
#ifndef PPE_LIB_ERRORS_H
#define PPE_LIB_ERRORS_H

#include <errno.h>
#include <stdbool.h>

/* Returns `status`. Call it last, since releasing memory may change errno. */
static inline int ppe_with_errno(int status)
{
	if (status < 0)
		errno = -status;
	return status;
}

/* False, with errno set, if a getter's object is NULL. */
static inline bool ppe_given(const void *object)
{
	if (!object)
		errno = EINVAL;
	return object;
}

#endif
