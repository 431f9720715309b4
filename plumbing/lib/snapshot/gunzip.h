/*
 * A file's bytes, inflated if it is gzip. libarchive can do that too, but does not check gzip's
 * CRC, and so gives wrong bytes from a damaged file.
 */
#ifndef ARK_SNAPSHOT_GUNZIP_H
#define ARK_SNAPSHOT_GUNZIP_H

#include "base/buf.h"

#include <zlib.h>

/* Set `fd` and zero the rest. */
struct gunzip {
	int fd;
	uint64_t consumed;
	bool is_gzip, in_stream;
	z_stream stream;
	struct buf in, out;
};

/* The next bytes, valid until the next call; none at the end. */
int gunzip_read(struct gunzip *gunzip, struct span *bytes, struct error *err);

void gunzip_release(struct gunzip *gunzip);

#endif
