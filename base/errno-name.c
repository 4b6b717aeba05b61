#include "base/errno-name.h"

#include "base/text.h"

#include <errno.h>

#define NAMED(name)         \
	{                   \
		name, #name \
	}

static const struct {
	int number;
	const char *name;
} names[] = {
	NAMED(E2BIG),	   NAMED(EACCES),    NAMED(EBADF),  NAMED(EBUSY),   NAMED(EFAULT),
	NAMED(EINTR),	   NAMED(EINVAL),    NAMED(EMFILE), NAMED(ENODATA), NAMED(ENODEV),
	NAMED(ENOENT),	   NAMED(ENOMEM),    NAMED(ENOSPC), NAMED(ENOSYS),  NAMED(ENXIO),
	NAMED(EOPNOTSUPP), NAMED(EOVERFLOW), NAMED(EPERM),  NAMED(ESRCH),
};

const char *ppe_name_of_errno(int number)
{
	for (size_t i = 0; i < PPE_COUNT(names); i++)
		if (names[i].number == number)
			return names[i].name;
	return NULL;
}

int ppe_errno_named(const char *name)
{
	for (size_t i = 0; i < PPE_COUNT(names); i++)
		if (ppe_equal(names[i].name, name))
			return names[i].number;
	return 0;
}
