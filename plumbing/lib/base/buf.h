/*
 * Bytes in memory. A span borrows them; a buf owns them and grows.
 *
 * A zeroed buf is empty and ready. When memory runs out it remembers that and ignores further
 * additions, so a run of additions needs one buf_check() at its end.
 */
#ifndef ARK_BASE_BUF_H
#define ARK_BASE_BUF_H

#include "base/error.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)

struct span {
	const uint8_t *data;
	size_t len;
};

struct buf {
	uint8_t *data;
	size_t len, capacity;
	bool failed;
};

static inline struct span span_of(const void *data, size_t len)
{
	return (struct span){ data, len };
}

static inline struct span buf_span(const struct buf *buf)
{
	return span_of(buf->data, buf->len);
}

static inline size_t smaller(uint64_t a, size_t b)
{
	return a < b ? (size_t)a : b;
}

/* -1, 0 or 1, for qsort. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

struct span span_of_string(const char *string);
bool span_equal(struct span a, struct span b);
bool span_starts_with(struct span span, const char *prefix);

/* Room for `len` more bytes, which the caller fills and adds to buf->len. NULL if it failed. */
uint8_t *buf_room(struct buf *buf, size_t len);

void buf_add(struct buf *buf, const void *data, size_t len);
void buf_add_byte(struct buf *buf, uint8_t byte);
void buf_add_string(struct buf *buf, const char *string);
void buf_printf(struct buf *buf, const char *format, ...) PRINTF_LIKE(2, 3);
void buf_vprintf(struct buf *buf, const char *format, va_list args) PRINTF_LIKE(2, 0);

/* The content as a string, valid until the next addition. Never NULL. */
const char *buf_string(struct buf *buf);

int buf_check(const struct buf *buf, struct error *err);
void buf_release(struct buf *buf);

#endif
