/*
 * Where a repository's files are kept. Names are relative, with "/" between folders; folders come
 * and go by themselves. A file is written once and appears whole or not at all. Any thread may
 * call any function.
 *
 * What was put is sure to be there, also after a power cut, only once store_flush() has returned.
 * That is the barrier between objects and the head that publishes them. Once a file that was put
 * has failed to reach the disk, every flush fails, whoever calls it.
 */
#ifndef ARK_STORE_STORE_H
#define ARK_STORE_STORE_H

#include "base/arena.h"
#include "base/array.h"

#define STORE_NAME_SIZE 192

struct store_name {
	char text[STORE_NAME_SIZE];
};

struct store_name store_name(const char *format, ...) PRINTF_LIKE(1, 2);

/* The names in one folder, sorted. */
struct listing {
	ARRAY_OF(const char *) names;
	struct arena arena;
};

int listing_add(struct listing *listing, const char *name, struct error *err);
void listing_sort(struct listing *listing);
bool listing_has(const struct listing *listing, const char *name);
void listing_release(struct listing *listing);

struct store;
struct upload; /* a file being put */

struct store_operations {
	int (*list)(struct store *, const char *folder, struct listing *, struct error *);
	int (*size)(struct store *, const char *name, uint64_t *size, struct error *);
	int (*get)(struct store *, const char *name, uint64_t offset, size_t len, struct buf *out,
		   struct error *);
	int (*begin)(struct store *, const char *name, struct upload **, struct error *);
	int (*append)(struct upload *, struct span bytes, struct error *);
	int (*finish)(struct upload *, struct error *);
	void (*abandon)(struct upload *);
	int (*rely)(struct store *, const char *name, struct error *);
	int (*flush)(struct store *, struct error *);
	int (*remove)(struct store *, const char *name, struct error *);
	int (*lock)(struct store *, const char *folder, unsigned mode, int *fd, struct error *);
	void (*close)(struct store *);
};

/* The first member of each kind of store. */
struct store {
	const struct store_operations *operations;
	const char *location;
};

struct upload {
	struct store *store;
};

/* Replaces `listing`. A missing folder is empty. */
int store_list(struct store *store, const char *folder, struct listing *listing, struct error *err);

/* These fail with ERROR_MISSING if there is no such file, and ERROR_DAMAGED if it is unreadable. */
int store_size(struct store *store, const char *name, uint64_t *size, struct error *err);

/* Replaces `out` with `len` bytes from `offset` on, or fewer where the file ends. */
int store_get(struct store *store, const char *name, uint64_t offset, size_t len, struct buf *out,
	      struct error *err);

int store_put(struct store *store, const char *name, struct span content, struct error *err);

/* store_put() in parts. Finishing or abandoning frees the upload, whatever the outcome. */
int store_begin(struct store *store, const char *name, struct upload **upload, struct error *err);
int upload_append(struct upload *upload, struct span bytes, struct error *err);
int upload_finish(struct upload *upload, struct error *err);
void upload_abandon(struct upload *upload);

/* Has the next flush cover a file that another process put, and may not have flushed. */
int store_rely(struct store *store, const char *name, struct error *err);
int store_flush(struct store *store, struct error *err);

/* A missing file is no error. The next flush makes the removal durable. */
int store_remove(struct store *store, const char *name, struct error *err);

/*
 * Locks a folder against other processes of this machine, with a mode of base/file.h. Start with
 * *fd at -1, call again to change the mode, and end with close_fd(). A change is not atomic.
 */
int store_lock(struct store *store, const char *folder, unsigned mode, int *fd, struct error *err);

/* What was put but not flushed may be dropped. */
void store_close(struct store *store);

#endif
