/* Each 8 bytes of input become a frame's page number and commit mark, with good checksums. */
#include "snapshot/wal.h"
#include "base/file.h"
#include "fuzz.h"

#define PAGE 512
#define PAGES 8

static void add_word(struct buf *log, uint32_t word)
{
	for (int shift = 24; shift >= 0; shift -= 8)
		buf_add_byte(log, (uint8_t)(word >> shift));
}

static void sum_up(uint32_t sum[2], const uint8_t *bytes, size_t len)
{
	for (size_t i = 0; i < len / 4; i++)
		sum[i % 2] += load_big_u32(bytes + 4 * i) + sum[!(i % 2)];
}

static void make_log(struct buf *log, const uint8_t *data, size_t size)
{
	const uint32_t header[] = { 0x377f0683, 3007000, PAGE, 0, 0, 0 };
	uint32_t sum[2] = { 0, 0 };
	uint8_t page[PAGE];

	for (size_t i = 0; i < COUNT_OF(header); i++)
		add_word(log, header[i]);
	sum_up(sum, log->data, log->len);
	add_word(log, sum[0]);
	add_word(log, sum[1]);
	for (; size >= 8; data += 8, size -= 8) {
		memset(page, data[3], PAGE);
		sum_up(sum, data, 8);
		sum_up(sum, page, PAGE);
		buf_add(log, data, 8);
		buf_add(log, "\0\0\0\0\0\0\0\0", 8);
		add_word(log, sum[0]);
		add_word(log, sum[1]);
		buf_add(log, page, PAGE);
	}
}

static void read_log(struct span log, size_t step, bool made)
{
	uint8_t image[PAGES * PAGE] = { 0 };
	struct wal wal = { 0 };
	struct error err;
	FILE *file = tmpfile();

	REQUIRE(file && !write_fully(fileno(file), log));
	if (!wal_scan(&wal, fileno(file), PAGE, &err))
		for (size_t at = 0; at < sizeof(image); at += step)
			REQUIRE(wal_overlay(&wal, image + at, smaller(step, sizeof(image) - at), at,
					    &err) == 0);
	for (size_t at = 0; made && at < sizeof(image); at++)
		REQUIRE(!image[at] || image[at] == 1 + at / PAGE);
	wal_release(&wal);
	fclose(file);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct buf log = { 0 };

	make_log(&log, data, size);
	read_log(buf_span(&log), 100 + size, true);
	read_log(span_of(data, size), PAGE, false);
	buf_release(&log);
	return 0;
}
