/* How a call fails, the names of errno values, and the check of a caller's flags. */
#include "base/error.h"

#include "base/escape.h"
#include "base/text.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void ppe_describe_failure(struct ppe_error *error, int number, const char *format,
			  va_list arguments)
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

int ppe_fail(struct ppe_error *error, int number, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	ppe_describe_failure(error, number, format, arguments);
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

#define NAMED(name, ...)                 \
	{                                \
		name, #name, __VA_ARGS__ \
	}

/*
 * A log has the numbers of Linux's asm-generic/errno.h, and the words of glibc or of musl. This
 * host may have others, as emscripten does, and strerror() follows the locale.
 */
static const struct {
	int number;
	const char *name;
	int in_linux;
	const char *in_glibc, *in_musl;
} names[] = {
	NAMED(EPERM, 1, "Operation not permitted", NULL),
	NAMED(ENOENT, 2, "No such file or directory", NULL),
	NAMED(ESRCH, 3, "No such process", NULL),
	NAMED(EINTR, 4, "Interrupted system call", NULL),
	NAMED(EIO, 5, "Input/output error", "I/O error"),
	NAMED(ENXIO, 6, "No such device or address", NULL),
	NAMED(E2BIG, 7, "Argument list too long", NULL),
	NAMED(EBADF, 9, "Bad file descriptor", NULL),
	NAMED(EAGAIN, 11, "Resource temporarily unavailable", NULL),
	NAMED(ENOMEM, 12, "Cannot allocate memory", "Out of memory"),
	NAMED(EACCES, 13, "Permission denied", NULL),
	NAMED(EFAULT, 14, "Bad address", NULL),
	NAMED(EBUSY, 16, "Device or resource busy", "Resource busy"),
	NAMED(ENODEV, 19, "No such device", NULL),
	NAMED(EINVAL, 22, "Invalid argument", NULL),
	NAMED(ENFILE, 23, "Too many open files in system", NULL),
	NAMED(EMFILE, 24, "Too many open files", "No file descriptors available"),
	NAMED(ENOSPC, 28, "No space left on device", NULL),
	NAMED(ERANGE, 34, "Numerical result out of range", "Result not representable"),
	NAMED(ENOSYS, 38, "Function not implemented", NULL),
	NAMED(ENODATA, 61, "No data available", NULL),
	NAMED(EOVERFLOW, 75, "Value too large for defined data type",
	      "Value too large for data type"),
	NAMED(EOPNOTSUPP, 95, "Operation not supported", "Not supported"),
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
		if (ppe_equal(names[i].name, name) || ppe_equal(names[i].in_glibc, name) ||
		    (names[i].in_musl && ppe_equal(names[i].in_musl, name)))
			return names[i].number;
	return 0;
}

int ppe_errno_of_linux(int number)
{
	for (size_t i = 0; i < PPE_COUNT(names); i++)
		if (names[i].in_linux == number)
			return names[i].number;
	return ppe_name_of_errno(number) ? number + PPE_ERRNO_END : number;
}

static const char *const owners[] = {
	[PPE_FLAGS_OF_EVENT] = "an event",
	[PPE_FLAGS_OF_OPTIONS] = "ppe_options",
	[PPE_FLAGS_OF_MACHINE] = "ppe_machine_options",
	[PPE_FLAGS_OF_OPEN] = "ppe_open_options",
	[PPE_FLAGS_OF_LIST] = "ppe_list_options",
	[PPE_FLAGS_OF_PLAN] = "ppe_plan_options",
	[PPE_FLAGS_OF_METRIC_DEFINITION] = "ppe_metric_definition",
	[PPE_FLAGS_OF_DECODE] = "ppe_decode_log()",
	[PPE_FLAGS_OF_ESCAPE] = "ppe_escape()",
	[PPE_FLAGS_OF_PROVIDED_PMU] = "ppe_provided_pmu",
};

#define FLAG(kind, flag)                   \
	{                                  \
#flag, PPE_FLAGS_OF_##kind \
	}

/* By bit. */
static const struct {
	const char *name;
	enum ppe_flag_kind kind;
} all_flags[] = {
	FLAG(EVENT, PPE_EVENT_WEAK),
	FLAG(EVENT, PPE_EVENT_PRECISE_MAX),
	FLAG(EVENT, PPE_EVENT_SAMPLE_READ),
	FLAG(EVENT, PPE_EVENT_BPF),
	FLAG(EVENT, PPE_EVENT_RETIRE_LATENCY),
	FLAG(EVENT, PPE_EVENT_NO_REGROUP),
	FLAG(EVENT, PPE_EVENT_GUEST_OR_HOST),
	FLAG(EVENT, PPE_EVENT_SAMPLES),
	FLAG(EVENT, PPE_EVENT_ADDED),
	FLAG(EVENT, PPE_EVENT_WILDCARD),
	FLAG(EVENT, PPE_EVENT_PER_PACKAGE),
	FLAG(EVENT, PPE_EVENT_SNAPSHOT),
	FLAG(EVENT, PPE_EVENT_DEPRECATED),
	FLAG(EVENT, PPE_EVENT_BIND_TO_CPUS),
	FLAG(EVENT, PPE_EVENT_TOPDOWN_SLOTS),
	FLAG(EVENT, PPE_EVENT_TOPDOWN_METRIC),
	FLAG(EVENT, PPE_EVENT_OWN_CPUS),
	FLAG(EVENT, PPE_EVENT_OWN_MODIFIERS),
	FLAG(OPTIONS, PPE_RECORD),
	FLAG(OPTIONS, PPE_STRICT),
	FLAG(OPTIONS, PPE_KEEP_GOING),
	FLAG(OPTIONS, PPE_LINES),
	FLAG(OPTIONS, PPE_COMMENTS),
	FLAG(OPTIONS, PPE_NO_VERDICTS),
	FLAG(OPTIONS, PPE_NO_PERMISSION_VERDICTS),
	FLAG(OPTIONS, PPE_FILTER_CORE_ONLY),
	FLAG(OPTIONS, PPE_SYSTEM_WIDE),
	FLAG(OPTIONS, PPE_ASSUME_TRACEPOINTS),
	FLAG(OPTIONS, PPE_EXACT_LENGTH),
	FLAG(OPTIONS, PPE_NO_SOFTWARE_COPIES),
	FLAG(OPTIONS, PPE_NO_CPU_BINDING),
	FLAG(OPTIONS, PPE_SEMICOLONS),
	FLAG(OPTIONS, PPE_TASK_ONLY),
	FLAG(OPTIONS, PPE_ALL_USER),
	FLAG(OPTIONS, PPE_ALL_KERNEL),
	FLAG(OPTIONS, PPE_THROTTLE),
	FLAG(OPTIONS, PPE_FOREIGN),
	FLAG(MACHINE, PPE_MACHINE_USE_ENVIRONMENT),
	FLAG(MACHINE, PPE_MACHINE_NO_TABLE),
	FLAG(MACHINE, PPE_MACHINE_FROM_FD),
	FLAG(MACHINE, PPE_MACHINE_NO_DESCRIPTORS),
	FLAG(OPEN, PPE_OPEN_SYSTEM_WIDE),
	FLAG(OPEN, PPE_OPEN_INHERIT),
	FLAG(OPEN, PPE_OPEN_ON_EXEC),
	FLAG(OPEN, PPE_OPEN_UNCORE_SYSTEM_WIDE),
	FLAG(OPEN, PPE_OPEN_KEEP_GOING),
	FLAG(OPEN, PPE_OPEN_PROBE),
	FLAG(OPEN, PPE_OPEN_EACH_CPU),
	FLAG(LIST, PPE_LIST_DEPRECATED),
	FLAG(LIST, PPE_LIST_NO_EVENTS),
	FLAG(PLAN, PPE_PLAN_EMIT),
	FLAG(PLAN, PPE_PLAN_THRESHOLDS),
	FLAG(METRIC_DEFINITION, PPE_METRIC_WANTED),
	FLAG(DECODE, PPE_DECODE_STAND_IN),
	FLAG(ESCAPE, PPE_ESCAPE_KEEP_CONTROLS),
	FLAG(PROVIDED_PMU, PPE_PROVIDED_CATCH_ALL),
	FLAG(LIST, PPE_LIST_FACTS),
	FLAG(OPTIONS, PPE_DESCRIBE),
	FLAG(LIST, PPE_LIST_BEST),
	FLAG(MACHINE, PPE_MACHINE_NOT_HOST),
};

int ppe_check_flags(uint64_t flags, enum ppe_flag_kind kind, struct ppe_error *error)
{
	for (; flags; flags &= flags - 1) {
		const size_t bit = __builtin_ctzll(flags);

		if (bit >= PPE_COUNT(all_flags))
			return ppe_fail(error, EINVAL, "a flag is newer than this library");
		if (all_flags[bit].kind != kind)
			return ppe_fail(error, EINVAL, "%s is a flag of %s, and not of %s",
					all_flags[bit].name, owners[all_flags[bit].kind],
					owners[kind]);
	}
	return 0;
}
