#include "gc/stamp.h"

#include "base/checksum.h"
#include "base/file.h"

uint64_t stamp_load(const struct bucket *bucket, const char *name)
{
	struct buf bytes = { 0 };
	struct error ignored;
	uint64_t value = 0;

	if (!file_load(bucket->repository->profile->dir, bucket_cache_file(bucket, name).text, KIB,
		       &bytes, &ignored)) {
		struct reader in = reader_of(checksum_strip(buf_span(&bytes)));

		value = get_varint(&in);
	}
	buf_release(&bytes);
	return value;
}

void stamp_save(const struct bucket *bucket, const char *name, uint64_t value)
{
	struct buf bytes = { 0 };
	struct error ignored;

	if (stamp_load(bucket, name) == value)
		return;
	put_varint(&bytes, value);
	checksum_add(&bytes);
	if (!bytes.failed)
		profile_write(bucket->repository->profile, bucket_cache_file(bucket, name).text,
			      buf_span(&bytes), &ignored);
	buf_release(&bytes);
}
