/*
 * The committed pages in SQLite's write-ahead log. The caller keeps checkpoints from running.
 *
 * A writer may still start the log afresh, but only if the database file already held all of it.
 * The log's header changes before any frame does, so looking at it after each read notices that.
 */
#ifndef ARK_SNAPSHOT_WAL_H
#define ARK_SNAPSHOT_WAL_H

#include "base/array.h"
#include "base/buf.h"

#define WAL_HEADER_SIZE 32

struct wal_frame {
	uint32_t page, index, checksum;
};

/* A zeroed one has no commits. */
struct wal {
	int fd; /* the caller's */
	uint32_t page_size;
	uint32_t pages; /* the size of the database after the last commit; 0 if there is none */
	uint8_t header[WAL_HEADER_SIZE];
	ARRAY_OF(struct wal_frame) frames; /* the newest of each page, by page */
	size_t next;
	struct buf scratch;
};

/* SQLite's integers are big-endian. */
static inline uint32_t load_big_u32(const uint8_t *at)
{
	return (uint32_t)at[0] << 24 | (uint32_t)at[1] << 16 | (uint32_t)at[2] << 8 | at[3];
}

/* Fills a zeroed wal. As in SQLite, the log ends at the last commit whose checksums hold. */
int wal_scan(struct wal *wal, int fd, uint32_t page_size, struct error *err);

/*
 * Lays the log over bytes of the database from `offset`, which never goes back. Returns 0, -1, or 1
 * if the log has started afresh: the bytes are spoilt, and the database file alone is right.
 */
int wal_overlay(struct wal *wal, uint8_t *bytes, size_t len, uint64_t offset, struct error *err);

void wal_release(struct wal *wal);

/* Fails with ERROR_SOURCE and number EAGAIN. */
int fail_image_lost(struct error *err);

#endif
