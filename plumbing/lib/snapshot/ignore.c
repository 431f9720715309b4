#include "snapshot/ignore.h"

#include "base/text.h"
#include "snapshot/patterns.h"

#include <string.h>

struct ignore {
	struct patterns patterns;
};

/* Drops the line end, and the spaces before it that no backslash quotes. */
static struct span trim(struct span line)
{
	size_t kept = 0;

	line.len -= span_ends_with(line, "\n");
	line.len -= span_ends_with(line, "\r");
	for (size_t i = 0; i < line.len; i++) {
		if (line.data[i] == '\\' && i + 1 < line.len)
			kept = ++i + 1;
		else if (line.data[i] != ' ')
			kept = i + 1;
	}
	return span_of(line.data, kept);
}

static int add_lines(struct ignore *ignore, struct span text, bool fold_case, struct error *err)
{
	for (unsigned number = 1; text.len; number++) {
		struct span line = trim(span_next_line(&text));

		if (!span_starts_with(line, "#") &&
		    patterns_add(&ignore->patterns, NULL, line, 0, fold_case, err))
			return fail_context(err, "line %u", number);
	}
	return 0;
}

int ignore_parse(struct ignore **out, struct span text, bool fold_case, struct error *err)
{
	*out = NULL;
	if (text.len > IGNORE_MAX_SIZE)
		return fail(err, ERROR_USAGE, "it is over the limit of 1 MiB");
	if (!is_text(text))
		return fail(err, ERROR_USAGE, "it holds NUL bytes; save it as UTF-8 text");
	/* Read as one line, it would leave nothing out. */
	if (text.len && !memchr(text.data, '\n', text.len) && memchr(text.data, '\r', text.len - 1))
		return fail(err, ERROR_USAGE,
			    "its lines end with CR alone; save it with LF or CRLF");

	struct ignore *ignore = calloc(1, sizeof(*ignore));
	if (!ignore)
		return fail_memory(err);
	if (add_lines(ignore, span_without_bom(text), fold_case, err)) {
		ignore_free(ignore);
		return -1;
	}
	*out = ignore;
	return 0;
}

enum ignore_verdict ignore_match(const struct ignore *ignore, const char *path, bool is_dir)
{
	const struct pattern *found =
		ignore ? patterns_find(&ignore->patterns, path, is_dir) : NULL;

	if (!found)
		return IGNORE_UNDECIDED;
	return found->negated ? IGNORE_NO : IGNORE_YES;
}

void ignore_free(struct ignore *ignore)
{
	if (ignore)
		patterns_release(&ignore->patterns);
	free(ignore);
}
