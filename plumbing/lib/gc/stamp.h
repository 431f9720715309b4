/* A number in a bucket's cache, by which the collector remembers what it has done. */
#ifndef ARK_GC_STAMP_H
#define ARK_GC_STAMP_H

#include "access/bucket.h"

/* 0 if it is missing or damaged. */
uint64_t stamp_load(const struct bucket *bucket, const char *name);
void stamp_save(const struct bucket *bucket, const char *name, uint64_t value);

#endif
