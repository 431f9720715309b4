#include "object/shelf.h"

#include "access/bucket-names.h"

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
	/* Orders given before the lock was taken may already have been carried out. */
	if (objects_open(&shelf->objects, &shelf->bucket, err) ||
	    repository_catch_up(repository, err))
		return -1;
	return orders_load(&shelf->bucket, err);
}

void shelf_close(struct shelf *shelf)
{
	object_reader_release(&shelf->reader);
	objects_close(&shelf->objects);
	bucket_close(&shelf->bucket);
}
