/* Growing arrays of any type. A zeroed one is empty and ready. */
#ifndef ARK_BASE_ARRAY_H
#define ARK_BASE_ARRAY_H

#include "base/error.h"

#include <stdlib.h>

#define ARRAY_OF(type)                \
	struct {                      \
		type *at;             \
		size_t len, capacity; \
	}

/* Appends a value. An expression worth 0, or -1 when memory runs out. */
#define array_push(array, value, err)                                            \
	((array)->at = array_grow((array)->at, (array)->len, &(array)->capacity, \
				  sizeof((array)->at[0])),                       \
	 (array)->at && (array)->len < (array)->capacity                         \
		 ? ((array)->at[(array)->len] = (value), (array)->len++, 0)      \
		 : fail_memory(err))

#define array_sort(array, compare) \
	((array)->len ? qsort((array)->at, (array)->len, sizeof((array)->at[0]), compare) : (void)0)

/* In a sorted array, the item that `compare(key, item)` finds equal, or NULL. */
#define array_find(array, key, compare)                                                          \
	((array)->len ? bsearch(key, (array)->at, (array)->len, sizeof((array)->at[0]), compare) \
		      : NULL)

#define array_release(array) \
	(free((array)->at), (array)->at = NULL, (array)->len = (array)->capacity = 0)

/* For an array of `const char *`, in the order of the bytes. */
int compare_strings(const void *a, const void *b);

/* For array_push(): leaves the items and their capacity as they were if it cannot grow them. */
void *array_grow(void *items, size_t len, size_t *capacity, size_t item_size);

#endif
