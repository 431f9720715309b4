/*
 * The collector's lock. Whoever removes files of objects holds it alone, and whoever must find
 * them all in their places shares it. Writers and readers never take it. Take it before opening a
 * bucket: its holder may be waiting for that bucket.
 */
#ifndef ARK_GC_LOCK_H
#define ARK_GC_LOCK_H

#include "base/file.h"
#include "base/progress.h"
#include "object/shelf.h"

/* Gives a descriptor for close_fd(), also after a failure. */
int collector_lock(struct repository *repository, unsigned mode, int *lock,
		   struct progress *progress, struct error *err);

/* Waits until no other process has the bucket open, and then takes in the owner's new orders. */
int shelf_lock_alone(struct shelf *shelf, struct progress *progress, struct error *err);

#endif
