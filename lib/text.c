/* The public functions that need no machine. */
#include "base/errno-name.h"
#include "base/escape.h"

const char *ppe_version(void)
{
	return PPE_VERSION;
}

size_t ppe_escape(const char *text, uint64_t flags, char *buffer, size_t size)
{
	return ppe_escape_into(text, flags, buffer, size);
}

const char *ppe_errno_name(int number)
{
	return ppe_name_of_errno(number);
}
