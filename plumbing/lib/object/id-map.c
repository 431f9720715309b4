#include "object/id-map.h"

#include <stdlib.h>
#include <string.h>

#define FIRST_CAPACITY 64

/* The last bit of a key marks its slot as used. */
#define MARK_AT (ID_PREFIX_SIZE - 1)

static size_t slot_size(const struct id_map *map)
{
	return ID_PREFIX_SIZE + map->value_size;
}

static uint8_t *slot_for(const struct id_map *map, const uint8_t *key)
{
	for (size_t i = (size_t)load_u64(key + 1);; i++) {
		uint8_t *slot = map->slots + (i & (map->capacity - 1)) * slot_size(map);

		if (!slot[MARK_AT] ||
		    (!memcmp(slot, key, MARK_AT) && slot[MARK_AT] == (key[MARK_AT] | 1)))
			return slot;
	}
}

void *id_map_find(const struct id_map *map, const struct id *id)
{
	uint8_t *slot = map->len ? slot_for(map, id->bytes) : NULL;

	return slot && slot[MARK_AT] ? slot + ID_PREFIX_SIZE : NULL;
}

static bool grow(struct id_map *map)
{
	struct id_map larger = *map;

	larger.capacity = map->capacity ? 2 * map->capacity : FIRST_CAPACITY;
	larger.slots = calloc(larger.capacity, slot_size(map));
	if (!larger.slots)
		return false;
	for (size_t i = 0; i < map->capacity; i++) {
		const uint8_t *slot = map->slots + i * slot_size(map);

		if (slot[MARK_AT])
			memcpy(slot_for(&larger, slot), slot, slot_size(map));
	}
	free(map->slots);
	map->slots = larger.slots;
	map->capacity = larger.capacity;
	return true;
}

void *id_map_add(struct id_map *map, const struct id *id, bool *is_new)
{
	if (map->len >= map->capacity / 4 * 3 && !grow(map))
		return NULL;

	uint8_t *slot = slot_for(map, id->bytes);
	if (is_new)
		*is_new = !slot[MARK_AT];
	if (!slot[MARK_AT]) {
		memcpy(slot, id->bytes, ID_PREFIX_SIZE);
		slot[MARK_AT] |= 1;
		map->len++;
	}
	return slot + ID_PREFIX_SIZE;
}

void id_map_release(struct id_map *map)
{
	free(map->slots);
	*map = (struct id_map){ .value_size = map->value_size };
}
