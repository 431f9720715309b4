#include "base/buf.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct span span_of_string(const char *string)
{
	return span_of(string, strlen(string));
}

bool span_equal(struct span a, struct span b)
{
	return a.len == b.len && (!a.len || !memcmp(a.data, b.data, a.len));
}

bool span_starts_with(struct span span, const char *prefix)
{
	size_t len = strlen(prefix);

	return span_equal(span_of(span.data, smaller(span.len, len)), span_of(prefix, len));
}

uint8_t *buf_room(struct buf *buf, size_t len)
{
	if (buf->failed || len > SIZE_MAX / 4 - buf->len) {
		buf->failed = true;
		return NULL;
	}
	/* One byte is always spare, for buf_string(). */
	if (!buf->data || buf->len + len >= buf->capacity) {
		size_t needed = buf->len + len + 1, roomy = buf->capacity + buf->capacity / 2 + 64;
		size_t capacity = needed > roomy ? needed : roomy;
		uint8_t *data = realloc(buf->data, capacity);

		if (!data) {
			buf->failed = true;
			return NULL;
		}
		buf->data = data;
		buf->capacity = capacity;
	}
	return buf->data + buf->len;
}

void buf_add(struct buf *buf, const void *data, size_t len)
{
	uint8_t *room = buf_room(buf, len);

	if (room && len) {
		memcpy(room, data, len);
		buf->len += len;
	}
}

void buf_add_byte(struct buf *buf, uint8_t byte)
{
	buf_add(buf, &byte, 1);
}

void buf_add_string(struct buf *buf, const char *string)
{
	buf_add(buf, string, strlen(string));
}

void buf_vprintf(struct buf *buf, const char *format, va_list args)
{
	va_list trial;

	va_copy(trial, args);
	int len = vsnprintf(NULL, 0, format, trial);
	va_end(trial);

	char *room = (char *)buf_room(buf, len < 0 ? SIZE_MAX : (size_t)len);
	if (!room)
		return;
	vsnprintf(room, (size_t)len + 1, format, args);
	buf->len += (size_t)len;
}

void buf_printf(struct buf *buf, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	buf_vprintf(buf, format, args);
	va_end(args);
}

const char *buf_string(struct buf *buf)
{
	if (!buf->data)
		return "";
	buf->data[buf->len] = '\0';
	return (const char *)buf->data;
}

int buf_check(const struct buf *buf, struct error *err)
{
	return buf->failed ? fail_memory(err) : 0;
}

void buf_release(struct buf *buf)
{
	free(buf->data);
	*buf = (struct buf){ 0 };
}
