/*
 * A hash table keyed by the first half of an id. Ids are keyed hashes, so that half is as good as
 * the whole for telling objects apart. Set `value_size`, which may be 0, and zero the rest.
 */
#ifndef ARK_OBJECT_ID_MAP_H
#define ARK_OBJECT_ID_MAP_H

#include "object/ref.h"

#define ID_PREFIX_SIZE 16

struct id_map {
	size_t value_size;
	uint8_t *slots;
	size_t len, capacity;
};

/* The value, or NULL. Values are aligned as their size suggests, and move when one is added. */
void *id_map_find(const struct id_map *map, const struct id *id);

/* The value, zeroed if it is new; NULL when memory runs out. `is_new` may be NULL. */
void *id_map_add(struct id_map *map, const struct id *id, bool *is_new);

/* Empties it. */
void id_map_release(struct id_map *map);

#endif
