#include "group/pack/problem.h"

void ppe_add_items(struct ppe_arena *arena, struct ppe_items *set, const struct ppe_items *more)
{
	for (size_t i = 0, at = 0; i < more->count; i++) {
		uint32_t item = more->items[i];

		while (at < set->count && set->items[at] < item)
			at++;
		if (at < set->count && set->items[at] == item)
			continue;
		PPE_PUSH(arena, set, item);
		memmove(set->items + at + 1, set->items + at, (set->count - at - 1) * sizeof(item));
		set->items[at] = item;
	}
}
