#include "object/shelf.h"

#include "access/bucket-names.h"

/* What came before the lock was taken: orders that were carried out, and perhaps a new epoch. */
static int catch_up(struct bucket *bucket, struct error *err)
{
	const struct epoch *epoch = &bucket->repository->rights.epoch;
	uint64_t known = epoch->number;
	struct bucket fresh;

	if (repository_catch_up(bucket->repository, err))
		return -1;
	if (epoch->number == known)
		return orders_load(bucket, err);
	if (bucket_open(&fresh, bucket->repository, bucket->path, err)) {
		bucket_close(&fresh);
		return -1;
	}
	bucket_close(bucket);
	*bucket = fresh;
	return 0;
}

int shelf_open(struct shelf *shelf, struct repository *repository, const char *path,
	       struct error *err)
{
	bool exists;

	*shelf = (struct shelf){ .reader.objects = &shelf->objects };
	if (bucket_open(&shelf->bucket, repository, path ? path : bucket_of_machine(repository),
			err) ||
	    bucket_exists(&shelf->bucket, &exists, err))
		return -1;
	if (!exists)
		return fail(err, ERROR_MISSING,
			    "there is no bucket %s; `ark bucket create` makes one",
			    shelf->bucket.path);
	return objects_open(&shelf->objects, &shelf->bucket, err) ? -1
								  : catch_up(&shelf->bucket, err);
}

void shelf_close(struct shelf *shelf)
{
	object_reader_release(&shelf->reader);
	objects_close(&shelf->objects);
	bucket_close(&shelf->bucket);
}
