#include "snapshot/wal.h"

#include "base/file.h"
#include "base/wire.h"

#include <errno.h>
#include <string.h>

#define MAGIC 0x377f0682 /* plus 1 if checksums are over big-endian words */
#define VERSION 3007000
#define FRAME_HEADER_SIZE 24
#define FRAMES_AT_ONCE 32

enum {
	HEADER_VERSION = 4,
	HEADER_PAGE_SIZE = 8,
	HEADER_SALT = 16,
	HEADER_CHECKSUM = 24
};
enum {
	FRAME_COMMIT = 4,
	FRAME_SALT = 8,
	FRAME_CHECKSUM = 16
};

struct checksum {
	uint32_t first, second;
	bool big_endian;
};

static void checksum_add(struct checksum *sum, const uint8_t *bytes, size_t len)
{
	uint32_t first = sum->first, second = sum->second;

	for (const uint8_t *end = bytes + len; bytes < end; bytes += 8) {
		first += (sum->big_endian ? load_big_u32(bytes) : load_u32(bytes)) + second;
		second += (sum->big_endian ? load_big_u32(bytes + 4) : load_u32(bytes + 4)) + first;
	}
	sum->first = first;
	sum->second = second;
}

static bool checksum_is(const struct checksum *sum, const uint8_t *stored)
{
	return sum->first == load_big_u32(stored) && sum->second == load_big_u32(stored + 4);
}

static size_t frame_size(const struct wal *wal)
{
	return FRAME_HEADER_SIZE + (size_t)wal->page_size;
}

static ssize_t read_frames(struct wal *wal, uint32_t first, size_t count, struct error *err)
{
	ssize_t got = pread_fully(wal->fd, wal->scratch.data, count * frame_size(wal),
				  WAL_HEADER_SIZE + (uint64_t)first * frame_size(wal));

	return got < 0 ? fail_errno(err, "cannot read the database's log")
		       : got / (ssize_t)frame_size(wal);
}

static bool frame_is_good(const struct wal *wal, const uint8_t *frame, struct checksum *sum)
{
	if (!load_big_u32(frame) || memcmp(frame + FRAME_SALT, wal->header + HEADER_SALT, 8) != 0)
		return false;
	checksum_add(sum, frame, FRAME_SALT);
	checksum_add(sum, frame + FRAME_HEADER_SIZE, wal->page_size);
	return checksum_is(sum, frame + FRAME_CHECKSUM);
}

/* Lists the good frames among the first `limit`, and cuts the list after the last commit. */
static int list_frames(struct wal *wal, struct checksum *sum, uint64_t limit, struct error *err)
{
	size_t committed = 0, batch = 0, used = 0;

	for (uint32_t index = 0; index < limit && index < UINT32_MAX; index++) {
		if (used == batch) {
			ssize_t got = read_frames(wal, index, FRAMES_AT_ONCE, err);

			if (got < 0)
				return -1;
			batch = (size_t)got;
			used = 0;
		}

		const uint8_t *bytes = wal->scratch.data + used++ * frame_size(wal);
		if (!batch || !frame_is_good(wal, bytes, sum))
			break;

		struct wal_frame frame = { load_big_u32(bytes), index, sum->second };
		if (array_push(&wal->frames, frame, err))
			return -1;
		if (load_big_u32(bytes + FRAME_COMMIT)) {
			wal->pages = load_big_u32(bytes + FRAME_COMMIT);
			committed = wal->frames.len;
		}
	}
	wal->frames.len = committed;
	return 0;
}

static int compare_frames(const void *left, const void *right)
{
	const struct wal_frame *a = left, *b = right;

	return a->page != b->page ? COMPARE(a->page, b->page) : COMPARE(b->index, a->index);
}

static void keep_newest_frames(struct wal *wal)
{
	size_t kept = 0;

	array_sort(&wal->frames, compare_frames);
	for (size_t i = 0; i < wal->frames.len; i++)
		if (!kept || wal->frames.at[i].page != wal->frames.at[kept - 1].page)
			wal->frames.at[kept++] = wal->frames.at[i];
	wal->frames.len = kept;
}

/* Forgets the frames and returns 1 if the log has started afresh. */
static int check_header(struct wal *wal, struct error *err)
{
	uint8_t header[WAL_HEADER_SIZE];
	ssize_t got = pread_fully(wal->fd, header, sizeof(header), 0);

	if (got < 0)
		return fail_errno(err, "cannot read the database's log");
	if (got == sizeof(header) && !memcmp(header, wal->header, sizeof(header)))
		return 0;
	wal->frames.len = wal->next = 0;
	wal->pages = 0;
	return 1;
}

int wal_scan(struct wal *wal, int fd, uint32_t page_size, struct error *err)
{
	const uint8_t *header = wal->header;
	struct stat st;

	wal->fd = fd;
	wal->page_size = page_size;
	if (pread_fully(fd, wal->header, WAL_HEADER_SIZE, 0) < 0 || fstat(fd, &st))
		return fail_errno(err, "cannot read the database's log");

	struct checksum sum = { .big_endian = load_big_u32(header) == MAGIC + 1 };
	checksum_add(&sum, header, HEADER_CHECKSUM);
	if ((load_big_u32(header) & ~1U) != MAGIC || !checksum_is(&sum, header + HEADER_CHECKSUM))
		return 0;
	if (load_big_u32(header + HEADER_VERSION) != VERSION ||
	    load_big_u32(header + HEADER_PAGE_SIZE) != page_size)
		return fail(err, ERROR_SOURCE, "the log is of another version or database");
	if (!buf_room(&wal->scratch, FRAMES_AT_ONCE * frame_size(wal)))
		return fail_memory(err);
	if (list_frames(wal, &sum, (uint64_t)st.st_size / frame_size(wal), err))
		return -1;
	keep_newest_frames(wal);
	return check_header(wal, err) < 0 ? -1 : 0;
}

int fail_image_lost(struct error *err)
{
	error_set(err, ERROR_SOURCE, "the database changed while it was read");
	err->number = EAGAIN;
	return -1;
}

int wal_overlay(struct wal *wal, uint8_t *bytes, size_t len, uint64_t offset, struct error *err)
{
	bool touched = false, intact = true;

	for (; intact && wal->next < wal->frames.len; wal->next++) {
		const struct wal_frame *frame = &wal->frames.at[wal->next];
		uint64_t end = (uint64_t)frame->page * wal->page_size, start = end - wal->page_size;
		uint64_t from = start > offset ? start : offset;

		if (start >= offset + len)
			break;

		ssize_t got = read_frames(wal, frame->index, 1, err);
		if (got < 0)
			return -1;
		touched = true;
		/* A commit whose sync failed is written over by the next one. */
		intact = got &&
			 load_big_u32(wal->scratch.data + FRAME_CHECKSUM + 4) == frame->checksum;
		memcpy(bytes + (from - offset),
		       wal->scratch.data + FRAME_HEADER_SIZE + (from - start),
		       smaller(end - from, (size_t)(offset + len - from)));
		if (end > offset + len)
			break;
	}

	int restarted = touched ? check_header(wal, err) : 0;
	return restarted || intact ? restarted : fail_image_lost(err);
}

void wal_release(struct wal *wal)
{
	array_release(&wal->frames);
	buf_release(&wal->scratch);
}
