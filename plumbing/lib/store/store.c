#include "store/store.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

struct store_name store_name(const char *format, ...)
{
	struct store_name name;
	va_list args;

	va_start(args, format);
	vsnprintf(name.text, sizeof(name.text), format, args);
	va_end(args);
	return name;
}

int listing_add(struct listing *listing, const char *name, struct error *err)
{
	const char *copy = arena_string(&listing->arena, name);

	return copy ? array_push(&listing->names, copy, err) : fail_memory(err);
}

void listing_sort(struct listing *listing)
{
	array_sort(&listing->names, compare_strings);
}

bool listing_has(const struct listing *listing, const char *name)
{
	return array_find(&listing->names, &name, compare_strings) != NULL;
}

void listing_release(struct listing *listing)
{
	array_release(&listing->names);
	arena_release(&listing->arena);
}

int store_list(struct store *store, const char *folder, struct listing *listing, struct error *err)
{
	listing_release(listing);
	if (store->operations->list(store, folder, listing, err))
		return -1;
	listing_sort(listing);
	return 0;
}

int store_size(struct store *store, const char *name, uint64_t *size, struct error *err)
{
	return store->operations->size(store, name, size, err);
}

int store_get(struct store *store, const char *name, uint64_t offset, size_t len, struct buf *out,
	      struct error *err)
{
	out->len = 0;
	return store->operations->get(store, name, offset, len, out, err);
}

int store_put(struct store *store, const char *name, struct span content, struct error *err)
{
	struct upload *upload;

	if (store_begin(store, name, &upload, err))
		return -1;
	if (upload_append(upload, content, err)) {
		upload_abandon(upload);
		return -1;
	}
	return upload_finish(upload, err);
}

int store_begin(struct store *store, const char *name, struct upload **upload, struct error *err)
{
	return store->operations->begin(store, name, upload, err);
}

int upload_append(struct upload *upload, struct span bytes, struct error *err)
{
	return upload->store->operations->append(upload, bytes, err);
}

int upload_finish(struct upload *upload, struct error *err)
{
	return upload->store->operations->finish(upload, err);
}

void upload_abandon(struct upload *upload)
{
	if (upload)
		upload->store->operations->abandon(upload);
}

int store_rely(struct store *store, const char *name, struct error *err)
{
	return store->operations->rely(store, name, err);
}

int store_flush(struct store *store, struct error *err)
{
	return store->operations->flush(store, err);
}

int store_remove(struct store *store, const char *name, struct error *err)
{
	return store->operations->remove(store, name, err);
}

int store_lock(struct store *store, const char *folder, unsigned mode, int *fd, struct error *err)
{
	return store->operations->lock(store, folder, mode, fd, err);
}

void store_close(struct store *store)
{
	if (store)
		store->operations->close(store);
}
