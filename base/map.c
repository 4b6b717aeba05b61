#include "base/map.h"

struct ppe_map_slot {
	struct ppe_key key;
	void *value;
};

static struct ppe_map_slot *find(const struct ppe_map *map, struct ppe_key key)
{
	const uint64_t mix = 0x9e3779b97f4a7c15;
	size_t at = (((key.a * mix ^ key.b) * mix ^ key.c) * mix) >> 32;

	for (;; at++) {
		struct ppe_map_slot *slot = &map->slots[at & (map->capacity - 1)];

		if (!slot->value ||
		    (slot->key.a == key.a && slot->key.b == key.b && slot->key.c == key.c))
			return slot;
	}
}

static void grow(struct ppe_arena *arena, struct ppe_map *map)
{
	struct ppe_map larger = { .capacity = map->capacity ? 2 * map->capacity : 16 };

	larger.slots = PPE_NEW_ARRAY(arena, struct ppe_map_slot, larger.capacity);
	for (size_t i = 0; i < map->capacity; i++) {
		if (map->slots[i].value) {
			*find(&larger, map->slots[i].key) = map->slots[i];
			larger.count++;
		}
	}
	*map = larger;
}

void **ppe_map_at(struct ppe_arena *arena, struct ppe_map *map, struct ppe_key key)
{
	struct ppe_map_slot *slot;

	if (4 * map->count >= 3 * map->capacity)
		grow(arena, map);
	slot = find(map, key);
	if (!slot->value) {
		slot->key = key;
		map->count++;
	}
	return &slot->value;
}

void *ppe_map_entry(struct ppe_arena *arena, struct ppe_map *map, struct ppe_key key, size_t size)
{
	void **slot = ppe_map_at(arena, map, key);

	if (!*slot)
		*slot = ppe_zalloc(arena, size);
	return *slot;
}

void **ppe_map_at_text(struct ppe_arena *arena, struct ppe_map *map, const char *text)
{
	/* FNV-1a. Texts with one hash are told apart by the key's second word. */
	struct ppe_key key = { .a = 0xcbf29ce484222325 };
	struct {
		const char *text;
		void *value;
	} * entry;

	for (const char *c = text; *c; c++)
		key.a = (key.a ^ (unsigned char)*c) * 0x100000001b3;
	for (;; key.b++) {
		entry = ppe_map_entry(arena, map, key, sizeof(*entry));
		if (!entry->text)
			entry->text = text;
		if (!strcmp(entry->text, text))
			return &entry->value;
	}
}
