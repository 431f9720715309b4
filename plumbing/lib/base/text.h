/* Small steps through text. Letter case here is ASCII's, whatever the locale. */
#ifndef ARK_BASE_TEXT_H
#define ARK_BASE_TEXT_H

#include "base/buf.h"

#define UTF8_BOM "\xef\xbb\xbf"

static inline uint8_t ascii_lower(uint8_t byte)
{
	return byte >= 'A' && byte <= 'Z' ? byte | 0x20 : byte;
}

static inline uint8_t ascii_other_case(uint8_t byte)
{
	return byte >= 'a' && byte <= 'z' ? byte ^ 0x20 : ascii_lower(byte);
}

/* What follows the first `skipped` bytes, which must be there. */
static inline struct span span_from(struct span span, size_t skipped)
{
	return skipped ? span_of(span.data + skipped, span.len - skipped) : span;
}

/* Whether it holds no NUL. */
bool is_text(struct span bytes);

bool span_ends_with(struct span span, const char *suffix);
bool span_equal_folded(struct span a, struct span b);
struct span span_without_bom(struct span text);

/* Takes the first line off the text, with its newline if it has one. */
struct span span_next_line(struct span *text);

#endif
