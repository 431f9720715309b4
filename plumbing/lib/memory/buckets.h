/* Making and removing buckets, along with their folders in the vault. */
#ifndef ARK_MEMORY_BUCKETS_H
#define ARK_MEMORY_BUCKETS_H

#include "memory/notebook.h"

/* Replaces `out` with a bucket's path as it is compared: no stray slashes, and "" for the root. */
const char *bucket_path_clean(struct buf *out, const char *typed);

/* Also makes those above it. Files that are in its folder already belong to it from now on. */
int notebook_create_bucket(struct notebook *notebook, const char *path, struct error *err);

/* Refuses one that holds a bucket, a file of the vault, or any history. */
int notebook_delete_bucket(struct notebook *notebook, const char *path, struct error *err);

#endif
