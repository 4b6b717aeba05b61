#include "plan/problem.h"

void ppe_event_set_add(struct ppe_arena *arena, struct ppe_event_set *into,
		       const struct ppe_event_set *more)
{
	for (size_t i = 0, at = 0; i < more->count; i++) {
		uint32_t index = more->items[i];

		while (at < into->count && into->items[at] < index)
			at++;
		if (at < into->count && into->items[at] == index)
			continue;
		PPE_PUSH(arena, into, index);
		memmove(into->items + at + 1, into->items + at,
			(into->count - at - 1) * sizeof(index));
		into->items[at] = index;
	}
}
