/* How a call fails. */
#ifndef PPE_BASE_ERROR_H
#define PPE_BASE_ERROR_H

#include "perf-parse-event.h"

#include <setjmp.h>
#include <stdarg.h>

/*
 * Failures that end a whole call (no memory, an I/O error, a corrupt table) unwind to its entry
 * point. All memory is in arenas that the entry point owns, so nothing in between cleans up.
 */

#define PPE_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#define PPE_COUNT(array) (sizeof(array) / sizeof((array)[0]))

struct ppe_error_context {
	jmp_buf jump;
	struct ppe_error *error; /* may be NULL */
	int number;
};

/* Returns 0, or the negated errno that `work` threw. */
int ppe_try(struct ppe_error_context *error_context, void (*work)(void *), void *argument);
void ppe_describe_failure(struct ppe_error *error, int number, const char *format,
			  va_list arguments) PPE_PRINTF(3, 0);
/* Describes a failure outside any error context, and returns -number. */
int ppe_fail(struct ppe_error *error, int number, const char *format, ...) PPE_PRINTF(3, 4);

/* Copies a caller's sized struct over a zeroed one of ours, refusing fields we do not know. */
int ppe_copy_sized(void *ours, size_t our_size, const void *theirs, struct ppe_error *error);

/* "EINVAL" for EINVAL, or NULL. */
const char *ppe_name_of_errno(int number);
/* EINVAL for "EINVAL" and for "Invalid argument"; 0 for a name that is not in the table. */
int ppe_errno_named(const char *name);

enum { PPE_ERRNO_END = 4096 };

/*
 * This host's errno for a number in a log. One with no name keeps its number modulo PPE_ERRNO_END,
 * and never becomes an errno that has a name here.
 */
int ppe_errno_of_linux(int number);

enum ppe_flag_kind {
	PPE_FLAGS_OF_EVENT,
	PPE_FLAGS_OF_OPTIONS,
	PPE_FLAGS_OF_MACHINE,
	PPE_FLAGS_OF_OPEN,
	PPE_FLAGS_OF_LIST,
	PPE_FLAGS_OF_PLAN,
	PPE_FLAGS_OF_METRIC_DEFINITION,
	PPE_FLAGS_OF_DECODE,
	PPE_FLAGS_OF_ESCAPE,
	PPE_FLAGS_OF_PROVIDED_PMU,
};

/* Returns 0, or -EINVAL with a message that names a flag of another kind. */
int ppe_check_flags(uint64_t flags, enum ppe_flag_kind kind, struct ppe_error *error);

#endif
