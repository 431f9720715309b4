#include "snapshot/patterns.h"

#include "base/text.h"
#include "snapshot/glob.h"

#include <string.h>

#define SIEVE_WIDTH 64

/* For each byte, a bit for each pattern that allows it in that place of a name. */
struct pattern_sieve {
	uint64_t first[256], last[256], last_but_one[256];
};

static bool is_plain(char byte)
{
	return !strchr("*?[]\\", byte);
}

/* A NUL stands for any byte. */
static void allow(uint64_t table[256], uint64_t bit, uint8_t byte, bool fold_case)
{
	for (unsigned any = 0; !byte && any < 256; any++)
		table[any] |= bit;
	table[byte] |= bit;
	if (fold_case)
		table[ascii_other_case(byte)] |= bit;
}

/* The byte that every matching name begins with, or NUL. */
static uint8_t first_of_name(const char *glob)
{
	const char *slash = strrchr(glob, '/'), *name = slash ? slash + 1 : glob;

	/* A slash in brackets divides nothing. */
	return is_plain(*name) && !strchr(name, ']') ? (uint8_t)*name : 0;
}

static int sieve_pattern(struct patterns *patterns, const struct pattern *pattern,
			 struct error *err)
{
	size_t index = patterns->list.len;
	uint64_t bit = UINT64_C(1) << index % SIEVE_WIDTH;
	struct span tail = pattern->tail;

	if (index / SIEVE_WIDTH == patterns->sieves.len) {
		struct pattern_sieve *fresh = arena_alloc(&patterns->arena, sizeof(*fresh));

		if (!fresh || array_push(&patterns->sieves, fresh, err))
			return fail_memory(err);
	}

	struct pattern_sieve *sieve = patterns->sieves.at[index / SIEVE_WIDTH];
	allow(sieve->first, bit, first_of_name(pattern->glob), pattern->fold_case);
	allow(sieve->last, bit, tail.len ? tail.data[tail.len - 1] : 0, pattern->fold_case);
	allow(sieve->last_but_one, bit, tail.len > 1 ? tail.data[tail.len - 2] : 0,
	      pattern->fold_case);
	return 0;
}

/* The tail stops at a slash, which ** may take with it. */
static void find_tail(struct pattern *pattern)
{
	const char *glob = pattern->glob;
	size_t len = strlen(glob), start = len;

	while (start && is_plain(glob[start - 1]) && glob[start - 1] != '/')
		start--;
	pattern->tail = span_of(glob + start, len - start);
	pattern->tail_decides = !pattern->whole_path && start == 1 && glob[0] == '*';
}

int patterns_add(struct patterns *patterns, const char *folder, struct span line, int tag,
		 bool fold_case, struct error *err)
{
	struct pattern pattern = { .tag = tag, .fold_case = fold_case };
	struct buf glob = { 0 };

	if (line.len > PATTERN_MAX_SIZE)
		return fail(err, ERROR_USAGE, "a pattern is over %d bytes long", PATTERN_MAX_SIZE);
	pattern.negated = span_starts_with(line, "!");
	line = span_from(line, pattern.negated);
	pattern.folders_only = span_ends_with(line, "/");
	line.len -= pattern.folders_only;
	if (!line.len)
		return 0;

	bool anchored = memchr(line.data, '/', line.len);
	line = span_from(line, span_starts_with(line, "/"));
	pattern.whole_path = anchored || folder;
	if (folder)
		buf_printf(&glob, "%s%s", folder, anchored ? "" : "**/");
	buf_add(&glob, line.data, line.len);
	pattern.glob = glob.failed ? NULL : arena_copy(&patterns->arena, buf_span(&glob));
	buf_release(&glob);
	if (!pattern.glob)
		return fail_memory(err);
	find_tail(&pattern);
	return sieve_pattern(patterns, &pattern, err) ? -1
						      : array_push(&patterns->list, pattern, err);
}

static bool matches(const struct pattern *pattern, const char *path, struct span name, bool is_dir)
{
	if ((pattern->folders_only && !is_dir) || name.len < pattern->tail.len)
		return false;

	struct span end = span_from(name, name.len - pattern->tail.len);
	if (!(pattern->fold_case ? span_equal_folded : span_equal)(end, pattern->tail))
		return false;
	return pattern->tail_decides ||
	       glob_match(pattern->glob, pattern->whole_path ? path : (const char *)name.data,
			  pattern->fold_case);
}

const struct pattern *patterns_find(const struct patterns *patterns, const char *path, bool is_dir)
{
	const char *slash = strrchr(path, '/');
	struct span name = span_of_string(slash ? slash + 1 : path);

	for (size_t i = name.len ? patterns->sieves.len : 0; i--;) {
		const struct pattern_sieve *sieve = patterns->sieves.at[i];
		uint64_t left = sieve->first[name.data[0]] & sieve->last[name.data[name.len - 1]] &
				sieve->last_but_one[name.len > 1 ? name.data[name.len - 2] : 0];

		while (left) {
			unsigned bit = SIEVE_WIDTH - 1 - (unsigned)__builtin_clzll(left);
			const struct pattern *pattern = &patterns->list.at[i * SIEVE_WIDTH + bit];

			if (matches(pattern, path, name, is_dir))
				return pattern;
			left ^= UINT64_C(1) << bit;
		}
	}
	return NULL;
}

void patterns_release(struct patterns *patterns)
{
	array_release(&patterns->list);
	array_release(&patterns->sieves);
	arena_release(&patterns->arena);
}
