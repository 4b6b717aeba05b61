/* A hash map in an arena, from three words to a pointer. */
#ifndef PPE_BASE_MAP_H
#define PPE_BASE_MAP_H

#include "base/arena.h"

struct ppe_key {
	uint64_t a, b, c;
};

struct ppe_map {
	struct ppe_map_slot *slots;
	size_t count, capacity;
};

/* The place of the key's value, which is NULL for a new key. Valid until the next call. */
void **ppe_map_at(struct ppe_arena *arena, struct ppe_map *map, struct ppe_key key);
/* The key's value, or NULL. It changes nothing, so threads may share a map that is complete. */
void *ppe_map_find(const struct ppe_map *map, struct ppe_key key);
/* The key's value, which for a new key is `size` bytes of zeros. */
void *ppe_map_entry(struct ppe_arena *arena, struct ppe_map *map, struct ppe_key key, size_t size);
/* As ppe_map_at(), in a map whose keys are runs of bytes. It keeps a copy. The place lasts. */
void **ppe_map_at_bytes(struct ppe_arena *arena, struct ppe_map *map, const void *bytes,
			size_t size);

/* As ppe_map_find(), in such a map. */
void *ppe_map_find_text(const struct ppe_map *map, const char *text);

static inline void **ppe_map_at_text(struct ppe_arena *arena, struct ppe_map *map, const char *text)
{
	return ppe_map_at_bytes(arena, map, text, strlen(text));
}

/* A word for a key, which is the same for equal bytes and for no others. It is never 0. */
static inline uint64_t ppe_intern(struct ppe_arena *arena, struct ppe_map *map, const void *bytes,
				  size_t size)
{
	return (uintptr_t)ppe_map_at_bytes(arena, map, bytes, size);
}

#endif
