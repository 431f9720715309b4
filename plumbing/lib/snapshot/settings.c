#include "snapshot/settings.h"

#include "base/text.h"

#include <jansson.h>
#include <string.h>

#define LENIENT (JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL)

/* The length of the comment that the text begins with; 0 if there is none, or it never ends. */
static size_t comment_length(struct span text)
{
	if (span_starts_with(text, "//"))
		return span_next_line(&text).len;
	for (size_t i = 3; span_starts_with(text, "/*") && i < text.len; i++)
		if (text.data[i - 1] == '*' && text.data[i] == '/')
			return i + 1;
	return 0;
}

static size_t string_length(struct span text)
{
	size_t len = 1;

	while (len < text.len && text.data[len] != '"')
		len += text.data[len] == '\\' ? 2 : 1;
	return smaller(len + 1, text.len);
}

/* Makes JSON of JSONC, with spaces in place of its comments and trailing commas. */
static void blank_extensions(uint8_t *text, size_t len)
{
	uint8_t *comma = NULL, previous = '[';

	for (size_t i = 0, step; i < len; i += step) {
		struct span rest = span_of(text + i, len - i);
		uint8_t byte = text[i];

		if (byte == '/' && (step = comment_length(rest))) {
			memset(text + i, ' ', step);
			continue;
		}
		step = byte == '"' ? string_length(rest) : 1;
		if (byte == '/' && span_starts_with(rest, "/*"))
			return;
		if (byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n')
			continue;
		if (comma && (byte == ']' || byte == '}'))
			*comma = ' ';
		comma = byte == ',' && previous != '[' && previous != '{' ? text + i : NULL;
		previous = byte;
	}
}

bool json_settings_parse(struct span text, bool allow_comments)
{
	struct buf copy = { 0 };
	json_error_t error;

	if (text.len > SETTINGS_MAX_SIZE)
		return true;
	if (!is_text(text))
		return false;
	text = span_without_bom(text);
	buf_add(&copy, text.data, text.len);
	if (copy.failed)
		return true;
	if (allow_comments)
		blank_extensions(copy.data, copy.len);

	json_t *value = json_loadb(buf_string(&copy), copy.len, LENIENT, &error);
	bool parsed = value || json_error_code(&error) == json_error_out_of_memory;
	json_decref(value);
	buf_release(&copy);
	return parsed;
}
