/*
 * Many small allocations that are freed together. A zeroed arena is ready; one thread uses it at
 * a time. Every function that returns a pointer returns NULL when memory runs out.
 */
#ifndef ARK_BASE_ARENA_H
#define ARK_BASE_ARENA_H

#include "base/buf.h"

struct arena {
	struct arena_page *pages;
};

/* Zeroed, and aligned for integers and pointers. */
void *arena_alloc(struct arena *arena, size_t size);

/* A copy with a NUL after it. */
char *arena_copy(struct arena *arena, struct span bytes);
char *arena_string(struct arena *arena, const char *string);

/* Gives everything in `from` to `arena`. */
void arena_absorb(struct arena *arena, struct arena *from);

void arena_release(struct arena *arena);

#endif
