/* Memory that is released all at once. Allocation never returns NULL: it throws ENOMEM. */
#ifndef PPE_BASE_ARENA_H
#define PPE_BASE_ARENA_H

#include "base/error.h"

#include <stdarg.h>
#include <string.h>

struct ppe_chunk {
	struct ppe_chunk *next, **link;
};

/* How much more the arenas that share it may take. Past that they throw EFBIG with `message`. */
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
 * Runs `work`, and returns 0 or the negated errno that it threw through this arena. It is for a
 * caller that has something to release before it passes the failure on.
 */
int ppe_arena_try(struct ppe_arena *arena, void (*work)(void *), void *argument);
/* Runs `work` and then releases `scratch`, also if a failure is thrown through either arena. */
void ppe_arena_borrow(struct ppe_arena *lasting, struct ppe_arena *scratch, void (*work)(void *),
		      void *argument);

#define PPE_VECTOR(type)                                              \
	struct {                                                      \
		type *items; /* NOLINT(bugprone-macro-parentheses) */ \
		size_t count, capacity;                               \
	}

void *ppe_vector_grow(struct ppe_arena *arena, void *items, size_t *capacity, size_t item_size);

#define PPE_PUSH(arena, vector, item)                                                        \
	do {                                                                                 \
		if ((vector)->count == (vector)->capacity)                                   \
			(vector)->items =                                                    \
				ppe_vector_grow(arena, (vector)->items, &(vector)->capacity, \
						sizeof(*(vector)->items));                   \
		(vector)->items[(vector)->count] = (item);                                   \
		(vector)->count++;                                                           \
	} while (0)

/* qsort that accepts an empty vector. */
#define PPE_SORT(vector, compare) \
	ppe_sort((vector)->items, (vector)->count, sizeof(*(vector)->items), compare)
void ppe_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));

typedef int ppe_comparison(const void *key, const void *item);

/* bsearch that accepts an empty vector. */
#define PPE_SEARCH(key, vector, compare) \
	ppe_bsearch(key, (vector)->items, (vector)->count, sizeof(*(vector)->items), compare)
void *ppe_bsearch(const void *key, const void *items, size_t count, size_t size,
		  ppe_comparison *compare);

/* The index of the first item that is not below `key`, or the count. libc has no such search. */
#define PPE_LOWER_BOUND(key, vector, compare) \
	ppe_lower_bound(key, (vector)->items, (vector)->count, sizeof(*(vector)->items), compare)
size_t ppe_lower_bound(const void *key, const void *items, size_t count, size_t size,
		       ppe_comparison *compare);

/* Ends the call that owns the arena, which returns -number. */
_Noreturn void ppe_throw(const struct ppe_arena *arena, int number, const char *format, ...)
	PPE_PRINTF(3, 4);
/* The same for a failure that the caller's struct ppe_error describes already. */
_Noreturn void ppe_rethrow(const struct ppe_arena *arena, int number);

#endif
