#include "gc/lock.h"

#include "base/clock.h"

#include <errno.h>
#include <time.h>

/* Asking again and again lets the wait be shown, and cancelled. */
static int wait_for(struct store *store, const char *folder, unsigned mode, int *lock,
		    struct progress *progress, struct error *err)
{
	while (store_lock(store, folder, mode | LOCK_TRY, lock, err)) {
		if (mode & LOCK_TRY || err->number != EWOULDBLOCK || progress_add(progress, 0, err))
			return -1;
		nanosleep(&(struct timespec){ .tv_nsec = 4 * MILLISECOND }, NULL);
	}
	return 0;
}

int collector_lock(struct repository *repository, unsigned mode, int *lock,
		   struct progress *progress, struct error *err)
{
	*lock = -1;
	progress_begin(progress, "waiting for ark gc or ark verify", 0);
	return wait_for(repository->store, BUCKET_FOLDER, mode, lock, progress, err);
}

int shelf_lock_alone(struct shelf *shelf, struct progress *progress, struct error *err)
{
	struct repository *repository = shelf->bucket.repository;

	progress_begin(progress, "waiting for other ark commands", 0);
	if (wait_for(repository->store, bucket_file(&shelf->bucket, "").text, LOCK_ALONE,
		     &shelf->objects.lock, progress, err) ||
	    repository_catch_up(repository, err))
		return -1;
	return orders_load(&shelf->bucket, err);
}
