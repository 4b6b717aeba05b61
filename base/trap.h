/*
 * Failures that end a whole call (no memory, an I/O error, a corrupt table) unwind to its entry
 * point. All memory is in arenas that the entry point owns, so nothing in between cleans up.
 */
#ifndef PPE_BASE_TRAP_H
#define PPE_BASE_TRAP_H

#include "perf-parse-event.h"

#include <setjmp.h>

#define PPE_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#define PPE_COUNT(array) (sizeof(array) / sizeof((array)[0]))

struct ppe_error_context {
	jmp_buf jump;
	struct ppe_error *error; /* may be NULL */
	int number;
};

/* Returns 0, or the negated errno that `work` raised. */
int ppe_try(struct ppe_error_context *error_context, void (*work)(void *), void *argument);
_Noreturn void ppe_throw(struct ppe_error_context *error_context, int number, const char *format,
			 ...) PPE_PRINTF(3, 4);
/* Passes on a failure that is already described in trap->error. */
_Noreturn void ppe_rethrow(struct ppe_error_context *error_context, int number);
/* Describes a failure outside any trap and returns -number. */
int ppe_fail(struct ppe_error *error, int number, const char *format, ...) PPE_PRINTF(3, 4);

/* Copies a caller's sized struct over a zeroed one of ours, refusing fields we do not know. */
int ppe_copy_sized(void *ours, size_t our_size, const void *theirs, struct ppe_error *error);

#endif
