#include "base/arena.h"

#include <stdlib.h>
#include <string.h>

#define ALIGNMENT sizeof(uint64_t)
#define FIRST_PAGE_SIZE (2 * KIB)
#define MAX_PAGE_SIZE (64 * KIB)

struct arena_page {
	struct arena_page *next;
	size_t used, size;
	uint64_t data[];
};

static struct arena_page *add_page(struct arena *arena, size_t needed)
{
	struct arena_page *current = arena->pages;
	size_t usual = current ? smaller(2 * current->size, MAX_PAGE_SIZE) : FIRST_PAGE_SIZE;
	bool is_large = needed > usual / 4;
	size_t size = is_large ? needed : usual;
	struct arena_page *page = malloc(sizeof(*page) + size);

	if (!page)
		return NULL;
	/* A large allocation gets its own page, behind the one that still has room. */
	struct arena_page **link = is_large && current ? &current->next : &arena->pages;
	*page = (struct arena_page){ .next = *link, .size = size };
	*link = page;
	return page;
}

void *arena_alloc(struct arena *arena, size_t size)
{
	struct arena_page *page = arena->pages;

	if (size > SIZE_MAX / 2)
		return NULL;
	size = (size + ALIGNMENT - 1) & ~(ALIGNMENT - 1);
	if (!page || page->size - page->used < size)
		page = add_page(arena, size);
	if (!page)
		return NULL;
	page->used += size;
	return memset((uint8_t *)page->data + page->used - size, 0, size);
}

char *arena_copy(struct arena *arena, struct span bytes)
{
	char *copy = arena_alloc(arena, bytes.len + 1);

	if (copy && bytes.len)
		memcpy(copy, bytes.data, bytes.len);
	return copy;
}

char *arena_string(struct arena *arena, const char *string)
{
	return arena_copy(arena, span_of_string(string));
}

void arena_absorb(struct arena *arena, struct arena *from)
{
	struct arena_page **end = &from->pages;

	while (*end)
		end = &(*end)->next;
	*end = arena->pages;
	arena->pages = from->pages;
	from->pages = NULL;
}

void arena_release(struct arena *arena)
{
	while (arena->pages) {
		struct arena_page *page = arena->pages;

		arena->pages = page->next;
		free(page);
	}
}
