#include "base/checksum.h"

#include "base/wire.h"

#include <zlib.h>

#define CHECKSUM_SIZE 4

void checksum_add(struct buf *bytes)
{
	uint8_t checksum[CHECKSUM_SIZE];

	store_u32(checksum, (uint32_t)crc32_z(0, bytes->data, bytes->len));
	buf_add(bytes, checksum, sizeof(checksum));
}

struct span checksum_strip(struct span bytes)
{
	size_t len = bytes.len - CHECKSUM_SIZE;

	if (bytes.len < CHECKSUM_SIZE || load_u32(bytes.data + len) != crc32_z(0, bytes.data, len))
		return span_of("", 0);
	return span_of(bytes.data, len);
}
