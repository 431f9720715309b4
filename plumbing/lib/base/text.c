#include "base/text.h"

#include <string.h>

bool is_text(struct span bytes)
{
	return !bytes.len || !memchr(bytes.data, '\0', bytes.len);
}

bool span_ends_with(struct span span, const char *suffix)
{
	struct span end = span_of_string(suffix);

	return span.len >= end.len && span_equal(span_from(span, span.len - end.len), end);
}

bool span_equal_folded(struct span a, struct span b)
{
	if (a.len != b.len)
		return false;
	for (size_t i = 0; i < a.len; i++)
		if (ascii_lower(a.data[i]) != ascii_lower(b.data[i]))
			return false;
	return true;
}

struct span span_without_bom(struct span text)
{
	return span_from(text, span_starts_with(text, UTF8_BOM) ? strlen(UTF8_BOM) : 0);
}

struct span span_next_line(struct span *text)
{
	const uint8_t *newline = text->len ? memchr(text->data, '\n', text->len) : NULL;
	struct span line = { text->data, newline ? (size_t)(newline - text->data) + 1 : text->len };

	*text = span_from(*text, line.len);
	return line;
}
