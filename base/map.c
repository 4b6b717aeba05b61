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
	/* A large array of slots has a block of its own, which shrinking gives back. */
	if (map->capacity * sizeof(*map->slots) >= PPE_LARGE_BLOCK)
		ppe_realloc(arena, map->slots, map->capacity * sizeof(*map->slots), 1);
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

void *ppe_map_find(const struct ppe_map *map, struct ppe_key key)
{
	return map->capacity ? find(map, key)->value : NULL;
}

struct bytes_entry {
	void *value;
	unsigned char bytes[];
};

/* Sets *key to the key of the entry, or to the one that a new entry would have. */
static struct bytes_entry *find_bytes(const struct ppe_map *map, const void *bytes, size_t size,
				      struct ppe_key *key)
{
	struct bytes_entry *entry;

	/* FNV-1a. Keys with one hash and size are told apart by the third word. */
	*key = (struct ppe_key){ .a = 0xcbf29ce484222325, .b = size };
	for (size_t i = 0; i < size; i++)
		key->a = (key->a ^ ((const unsigned char *)bytes)[i]) * 0x100000001b3;
	while ((entry = ppe_map_find(map, *key)) && memcmp(entry->bytes, bytes, size) != 0)
		key->c++;
	return entry;
}

void **ppe_map_at_bytes(struct ppe_arena *arena, struct ppe_map *map, const void *bytes,
			size_t size)
{
	struct ppe_key key;
	struct bytes_entry *entry = find_bytes(map, bytes, size, &key);

	if (!entry) {
		entry = ppe_map_entry(arena, map, key, sizeof(*entry) + size);
		memcpy(entry->bytes, bytes, size);
	}
	return &entry->value;
}

void *ppe_map_find_text(const struct ppe_map *map, const char *text)
{
	struct ppe_key key;
	const struct bytes_entry *entry = find_bytes(map, text, strlen(text), &key);

	return entry ? entry->value : NULL;
}
