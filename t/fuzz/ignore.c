/* The first line is a path and the second a pattern. The sieve must never hide a match. */
#include "snapshot/ignore.h"
#include "base/text.h"
#include "fuzz.h"
#include "snapshot/glob.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct span text = span_of(data, size), first = span_next_line(&text);
	struct ignore *ignore;
	struct error err;

	if (first.len < 2 || ignore_parse(&ignore, text, size % 2, &err))
		return 0;

	char *path = fuzz_string(first.data, first.len - 1),
	     *glob = fuzz_string(text.data, text.len);
	bool ignored = ignore_match(ignore, path, false) == IGNORE_YES;
	if (*path && !strchr(path, '/') && !strpbrk(glob, "/\r\n ") && !strchr("!#\xef", *glob))
		REQUIRE(ignored == glob_match(glob, path, size % 2));
	free(path);
	free(glob);
	ignore_free(ignore);
	return 0;
}
