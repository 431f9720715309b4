#include "base/quote.h"

#include <string.h>
#include <utf8proc.h>

/* The bytes that C escapes by a letter, and their letters. */
static const char lettered[] = "\a\b\t\n\v\f\r\"\\";
static const char letters[] = "abtnvfr\"\\";

static bool is_in(const char *set, int byte)
{
	return byte && strchr(set, byte);
}

static bool is_control(int32_t point)
{
	return point < 0x20 || (point >= 0x7f && point <= 0x9f);
}

/* Marks, line separators, embeddings, overrides and isolates: they move the text around them. */
static bool changes_layout(int32_t point)
{
	return point == 0x61c || point == 0x200e || point == 0x200f ||
	       (point >= 0x2028 && point <= 0x202e) || (point >= 0x2066 && point <= 0x2069);
}

/* The length of the first character if it is safe to show, or 0. */
static size_t safe_length(const uint8_t *at, size_t left)
{
	int32_t point;
	utf8proc_ssize_t len = utf8proc_iterate(at, (utf8proc_ssize_t)left, &point);

	return len <= 0 || is_control(point) || changes_layout(point) ? 0 : (size_t)len;
}

static void add_escape(struct buf *out, uint8_t byte)
{
	if (is_in(lettered, byte))
		buf_printf(out, "\\%c", letters[strchr(lettered, byte) - lettered]);
	else
		buf_printf(out, "\\%03o", byte);
}

/* How many bytes at the start of the text need no escape. */
static size_t plain_length(struct span text, const char *kept, bool in_quotes)
{
	size_t at = 0;

	while (at < text.len) {
		uint8_t byte = text.data[at];
		size_t len = safe_length(text.data + at, text.len - at);

		if ((in_quotes && (byte == '"' || byte == '\\')) || (!len && !is_in(kept, byte)))
			break;
		at += len ? len : 1;
	}
	return at;
}

static void add_escaped(struct buf *out, struct span text, const char *kept, bool in_quotes)
{
	while (text.len) {
		size_t len = plain_length(text, kept, in_quotes);

		buf_add(out, text.data, len);
		if (len < text.len)
			add_escape(out, text.data[len++]);
		text = span_of(text.data + len, text.len - len);
	}
}

void quote_name_always(struct buf *out, const char *name)
{
	buf_add_byte(out, '"');
	add_escaped(out, span_of_string(name), "", true);
	buf_add_byte(out, '"');
}

void quote_name(struct buf *out, const char *name)
{
	struct span text = span_of_string(name);

	if (plain_length(text, "", true) == text.len)
		buf_add(out, text.data, text.len);
	else
		quote_name_always(out, name);
}

/* Reads what follows a backslash. 0 if it is no escape, or stands for NUL. */
static char take_escape(const char **from)
{
	const char *at = *from;

	if (is_in(letters, *at)) {
		*from += 1;
		return lettered[strchr(letters, *at) - letters];
	}
	if (!is_in("0123", at[0]) || !is_in("01234567", at[1]) || !is_in("01234567", at[2]))
		return 0;
	*from += 3;
	return (char)((at[0] - '0') << 6 | (at[1] - '0') << 3 | (at[2] - '0'));
}

bool unquote_name(char *name)
{
	if (*name != '"')
		return true;

	const char *from = name + 1;

	while (*from != '"') {
		char byte = *from++;

		if (byte == '\\')
			byte = take_escape(&from);
		if (!byte)
			return false;
		*name++ = byte;
	}
	*name = '\0';
	return !from[1];
}

void quote_text(struct buf *out, struct span text, const char *kept)
{
	add_escaped(out, text, kept ? kept : "", false);
}

/* The shell drops newlines from the end of printf's output, so the byte after them goes along. */
static size_t add_by_printf(struct buf *out, struct span rest)
{
	size_t len = 0;

	buf_add_string(out, "'\"$(printf '");
	do
		buf_printf(out, "\\%03o", rest.data[len]);
	while (rest.data[len++] == '\n');
	buf_add_string(out, "')\"'");
	return len;
}

/* Single quotes, with each unsafe byte but a final newline left to printf, so it can be shown. */
static void add_shell_quoted(struct buf *out, struct span word)
{
	size_t end = word.len;

	while (end && word.data[end - 1] == '\n')
		end--;
	buf_add_byte(out, '\'');
	for (size_t at = 0; at < word.len;) {
		uint8_t byte = word.data[at];
		size_t len = safe_length(word.data + at, word.len - at);

		if (byte == '\'')
			buf_add_string(out, "'\\''");
		else if (len || at >= end)
			buf_add(out, word.data + at, len ? len : 1);
		else
			len = add_by_printf(out, span_of(word.data + at, word.len - at));
		at += len ? len : 1;
	}
	buf_add_byte(out, '\'');
}

void quote_shell(struct buf *out, const char *word)
{
	static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
				    "0123456789%+,-./:@_";

	if (*word && !word[strspn(word, plain)])
		buf_add_string(out, word);
	else
		add_shell_quoted(out, span_of_string(word));
}
