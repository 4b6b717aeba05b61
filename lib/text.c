/* The public functions that need no machine. */
#include "base/errno-name.h"
#include "base/escape.h"
#include "lib/errors.h"
#include "resolve/built-in-terms.h"
#include "sysfs/capture.h"

const char *ppe_version(void)
{
	return PPE_VERSION;
}

size_t ppe_escape(const char *text, uint64_t flags, char *buffer, size_t size)
{
	return ppe_escape_into(ppe_given(text) ? text : "", flags, buffer, size);
}

const char *ppe_errno_name(int number)
{
	return ppe_name_of_errno(number);
}

const char *ppe_term_name(size_t index)
{
	return ppe_built_in_term_name(index);
}

const char *ppe_paste_command(void)
{
	return PPE_PASTE_COMMAND;
}
