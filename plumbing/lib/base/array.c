#include "base/array.h"

#include <stdint.h>
#include <string.h>

int compare_strings(const void *a, const void *b)
{
	return strcmp(*(const char *const *)a, *(const char *const *)b);
}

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
