#include "base/vector.h"

#include <stdlib.h>

void *ppe_vector_grow(struct ppe_arena *arena, void *items, size_t *capacity, size_t item_size)
{
	size_t larger = *capacity ? *capacity + *capacity / 2 + 2 : 2;

	items = items ? ppe_realloc(arena, items, *capacity * item_size, larger * item_size) :
			ppe_alloc(arena, larger * item_size);
	*capacity = larger;
	return items;
}

void ppe_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *))
{
	if (count > 1)
		qsort(items, count, size, compare);
}

void *ppe_search(const void *key, const void *items, size_t count, size_t size,
		 ppe_comparison *compare)
{
	return count ? bsearch(key, items, count, size, compare) : NULL;
}

size_t ppe_lower_bound(const void *key, const void *items, size_t count, size_t size,
		       ppe_comparison *compare)
{
	size_t low = 0, high = count;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (compare(key, (const char *)items + middle * size) > 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}
