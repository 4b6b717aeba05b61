/* Growing arrays in an arena, and sorting and searching them. */
#ifndef PPE_BASE_VECTOR_H
#define PPE_BASE_VECTOR_H

#include "base/arena.h"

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
	ppe_search(key, (vector)->items, (vector)->count, sizeof(*(vector)->items), compare)
void *ppe_search(const void *key, const void *items, size_t count, size_t size,
		 ppe_comparison *compare);

/* The index of the first item that is not below `key`, or the count. libc has no such search. */
#define PPE_LOWER_BOUND(key, vector, compare) \
	ppe_lower_bound(key, (vector)->items, (vector)->count, sizeof(*(vector)->items), compare)
size_t ppe_lower_bound(const void *key, const void *items, size_t count, size_t size,
		       ppe_comparison *compare);

#endif
