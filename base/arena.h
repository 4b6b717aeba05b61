/* Memory that is released all at once. Allocation never returns NULL: it raises ENOMEM. */
#ifndef PPE_BASE_ARENA_H
#define PPE_BASE_ARENA_H

#include "base/trap.h"

#include <stdarg.h>
#include <string.h>

struct ppe_chunk {
	struct ppe_chunk *next, **link;
};

/* How much more the arenas that have it may take. Past that they raise EFBIG with the message. */
struct ppe_budget {
	size_t bytes;
	const char *message;
};

struct ppe_arena {
	char *next;
	size_t available;
	size_t chunk_size;
	struct ppe_chunk *chunks;
	struct ppe_error_context *error_context;
	struct ppe_budget *budget; /* may be NULL */
};

void *ppe_alloc_slow(struct ppe_arena *arena, size_t size);
/* `old` must come from this arena with `old_size`, or be NULL. */
void *ppe_realloc(struct ppe_arena *arena, void *old, size_t old_size, size_t size);
void ppe_arena_release(struct ppe_arena *arena);

/* A block this large always has a chunk to itself, so that it can grow in place. */
enum { PPE_LARGE_BLOCK = 16 << 10 };

static inline void *ppe_alloc(struct ppe_arena *arena, size_t size)
{
	/* AddressSanitizer sees overruns only if every block is its own allocation. */
#ifndef PPE_ARENA_SEPARATE_BLOCKS
	size_t rounded = (size + 7) & ~(size_t)7;

	if (size < PPE_LARGE_BLOCK && rounded < arena->available) {
		char *block = arena->next;

		arena->next += rounded;
		arena->available -= rounded;
		return block;
	}
#endif
	return ppe_alloc_slow(arena, size);
}

static inline void *ppe_zalloc(struct ppe_arena *arena, size_t size)
{
	return memset(ppe_alloc(arena, size), 0, size);
}

#define PPE_NEW(arena, type) ((type *)ppe_zalloc(arena, sizeof(type)))
#define PPE_NEW_ARRAY(arena, type, count) ((type *)ppe_zalloc(arena, sizeof(type) * (count)))

static inline char *ppe_strndup(struct ppe_arena *arena, const char *text, size_t length)
{
	char *copy = ppe_alloc(arena, length + 1);

	memcpy(copy, text, length);
	copy[length] = '\0';
	return copy;
}

/* NULL stays NULL. */
char *ppe_strdup(struct ppe_arena *arena, const char *text);
char *ppe_sprintf(struct ppe_arena *arena, const char *format, ...) PPE_PRINTF(2, 3);
char *ppe_vsprintf(struct ppe_arena *arena, const char *format, va_list arguments) PPE_PRINTF(2, 0);

/*
 * Runs `work`, and returns 0 or the negated errno that it raised through this arena. It is for a
 * caller that has something to release before it passes the failure on.
 */
int ppe_arena_try(struct ppe_arena *arena, void (*work)(void *), void *argument);
/* Runs `work` and then releases `scratch`, also if a failure is raised through either arena. */
void ppe_arena_borrow(struct ppe_arena *lasting, struct ppe_arena *scratch, void (*work)(void *),
		      void *argument);

#endif
