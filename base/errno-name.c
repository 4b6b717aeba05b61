#include "base/errno-name.h"

#include "base/trap.h"

#include <errno.h>

const char *ppe_name_of_errno(int number)
{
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
#undef NAMED

	for (size_t i = 0; i < PPE_COUNT(names); i++)
		if (names[i].number == number)
			return names[i].name;
	return NULL;
}
