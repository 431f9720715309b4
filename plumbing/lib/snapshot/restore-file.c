#include "snapshot/restore-file.h"

#include "base/file.h"
#include "base/os.h"
#include "base/text.h"

#include <string.h>
#include <unistd.h>

#define PAGE (4 * KIB)
#define WRITEBACK_STEP (4 * MIB)

/* Smaller files reach the disk sooner together, by a sync of the file system. */
#define WRITEBACK_LEAST MIB

static int write_bytes(struct sink *sink, struct span bytes, struct error *err)
{
	struct file_sink *file = (struct file_sink *)sink;

	if (!bytes.len)
		return 0;
	if ((file->position != file->offset &&
	     lseek(file->fd, (off_t)file->offset, SEEK_SET) < 0) ||
	    write_fully(file->fd, bytes))
		return fail_errno(err, "cannot write");
	file->position = file->offset += bytes.len;
	if (file->offset - file->started >= WRITEBACK_STEP) {
		/* A page that is on its way cannot be added to until it has arrived. */
		uint64_t end = file->offset - file->offset % MIB;

		os_start_writeback(file->fd, file->started, end - file->started);
		file->started = end;
	}
	return 0;
}

static int skip_zeros(struct sink *sink, uint64_t len, struct error *err)
{
	(void)err;
	((struct file_sink *)sink)->offset += len;
	return 0;
}

static int write_sparsely(struct sink *sink, struct span bytes, struct error *err)
{
	static const uint8_t zeros[PAGE];
	struct file_sink *file = (struct file_sink *)sink;
	uint64_t origin = file->offset;
	size_t start = 0;

	for (size_t at = 0, len; at < bytes.len; at += len) {
		len = smaller(PAGE - (origin + at) % PAGE, bytes.len - at);
		if (memcmp(bytes.data + at, zeros, len) != 0)
			continue;
		if (write_bytes(sink, span_of(bytes.data + start, at - start), err))
			return -1;
		file->offset += len;
		start = at + len;
	}
	return write_bytes(sink, span_from(bytes, start), err);
}

struct file_sink file_sink_of(int fd, bool is_sparse)
{
	struct sink full = { write_bytes, NULL }, sparse = { write_sparsely, skip_zeros };

	return (struct file_sink){ .sink = is_sparse ? sparse : full, .fd = fd };
}

int file_sink_finish(struct file_sink *file, struct error *err)
{
	if (file->position != file->offset && ftruncate(file->fd, (off_t)file->offset))
		return fail_errno(err, "cannot write");
	if (file->offset >= WRITEBACK_LEAST)
		os_start_writeback(file->fd, file->started, 0);
	return 0;
}
