/* All that one thread needs to read a bucket. It must not move, and it holds the shared lock. */
#ifndef ARK_OBJECT_SHELF_H
#define ARK_OBJECT_SHELF_H

#include "object/reader.h"

struct shelf {
	struct bucket bucket;
	struct objects objects;
	struct object_reader reader;
};

/*
 * A NULL path is the machine's own bucket. One that does not exist is ERROR_MISSING. Close it also
 * after a failure.
 */
int shelf_open(struct shelf *shelf, struct repository *repository, const char *path,
	       struct error *err);
void shelf_close(struct shelf *shelf);

#endif
