#include "base/trap.h"

#include "base/escape.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void describe(struct ppe_error *error, int number, const char *format, va_list arguments)
{
	char raw[sizeof(error->message)];

	if (!error)
		return;
	vsnprintf(raw, sizeof(raw), format, arguments);
	error->number = number;
	ppe_escape_into(raw, 0, error->message, sizeof(error->message));
}

int ppe_try(struct ppe_error_context *error_context, void (*work)(void *), void *argument)
{
	if (setjmp(error_context->jump))
		return -error_context->number;
	work(argument);
	return 0;
}

void ppe_rethrow(struct ppe_error_context *error_context, int number)
{
	error_context->number = number;
	longjmp(error_context->jump, 1);
}

void ppe_throw(struct ppe_error_context *error_context, int number, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	describe(error_context->error, number, format, arguments);
	va_end(arguments);
	ppe_rethrow(error_context, number);
}

int ppe_fail(struct ppe_error *error, int number, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	describe(error, number, format, arguments);
	va_end(arguments);
	return -number;
}

int ppe_copy_sized(void *ours, size_t our_size, const void *theirs, struct ppe_error *error)
{
	const unsigned char *bytes = theirs;
	size_t size;

	memset(ours, 0, our_size);
	if (!theirs)
		return 0;
	memcpy(&size, theirs, sizeof(size));
	if (size < sizeof(size))
		return ppe_fail(error, EINVAL, "the options' size field is not set");
	for (size_t i = our_size; i < size; i++)
		if (bytes[i])
			return ppe_fail(error, E2BIG, "an option is newer than this library");
	memcpy(ours, theirs, size < our_size ? size : our_size);
	return 0;
}
