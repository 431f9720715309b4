#include "base/array.h"

#include <stdint.h>

void *array_grow(void *items, size_t len, size_t *capacity, size_t item_size)
{
	size_t wanted = len + len / 2 + 8;

	if (len < *capacity || wanted > SIZE_MAX / item_size)
		return items;

	void *grown = realloc(items, wanted * item_size);
	if (!grown)
		return items;
	*capacity = wanted;
	return grown;
}
