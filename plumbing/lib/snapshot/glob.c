#include "snapshot/glob.h"

#include "base/text.h"

#include <string.h>

/* Each class is pairs of first and last byte, so that the locale has no say. */
static const struct {
	const char *name, *ranges;
} classes[] = {
	{ "alnum", "09AZaz" },	 { "alpha", "AZaz" },
	{ "blank", "  \t\t" },	 { "cntrl", "\1\37\177\177" },
	{ "digit", "09" },	 { "graph", "!~" },
	{ "lower", "az" },	 { "print", " ~" },
	{ "punct", "!/:@[`{~" }, { "space", "\t\n\r\r  " },
	{ "upper", "AZ" },	 { "xdigit", "09AFaf" },
};

/* A byte of the path, and the same in the other letter case if case is folded. */
struct letter {
	uint8_t as_is, other;
};

static bool in_range(struct letter letter, char first, char last)
{
	return (letter.as_is >= (uint8_t)first && letter.as_is <= (uint8_t)last) ||
	       (letter.other >= (uint8_t)first && letter.other <= (uint8_t)last);
}

/* Returns false if there is no such class. */
static bool try_class(struct span name, struct letter letter, bool *found)
{
	for (size_t i = 0; i < COUNT_OF(classes); i++) {
		if (!span_equal(name, span_of_string(classes[i].name)))
			continue;
		for (const char *range = classes[i].ranges; *range; range += 2)
			*found |= in_range(letter, range[0], range[1]);
		return true;
	}
	return false;
}

/* Takes one byte, quoted or not. At the end of the pattern it gives NUL and stays there. */
static char take_byte(const char **pattern)
{
	if (**pattern == '\\')
		++*pattern;
	return **pattern ? *(*pattern)++ : '\0';
}

/* Where the "[:name:]" at `at` has its last colon, or NULL if it is not one. */
static const char *class_end(const char *at)
{
	const char *end = at[0] == '[' && at[1] == ':' ? at + 2 + strcspn(at + 2, "[]") : NULL;

	return end && *end == ']' && end > at + 2 && end[-1] == ':' ? end - 1 : NULL;
}

/* `at` follows the "[". Returns what follows the "]" if the letter is in the set, or else NULL. */
static const char *match_set(const char *at, struct letter letter)
{
	bool negated = *at == '!' || *at == '^', found = false;

	at += negated;
	do {
		const char *colon = class_end(at);

		if (colon) {
			if (!try_class(span_of(at + 2, (size_t)(colon - at - 2)), letter, &found))
				return NULL;
			at = colon + 2;
			continue;
		}

		char first = take_byte(&at);
		if (!first)
			return NULL;
		found |= in_range(letter, first, first);
		if (at[0] == '-' && at[1] && at[1] != ']') {
			at++;
			found |= in_range(letter, first, take_byte(&at));
		}
	} while (*at != ']');
	return found != negated ? at + 1 : NULL;
}

/* Returns the rest of the pattern if its next element, which is no star, matches the byte. */
static const char *match_byte(const char *at, char byte, bool fold_case)
{
	struct letter letter = { (uint8_t)byte, (uint8_t)byte };

	if (fold_case)
		letter.other = ascii_other_case(letter.as_is);
	if (*at == '?' || *at == '[') {
		if (byte == '/')
			return NULL;
		return *at == '?' ? at + 1 : match_set(at + 1, letter);
	}

	uint8_t wanted = (uint8_t)take_byte(&at);
	return wanted == letter.as_is || wanted == letter.other ? at : NULL;
}

/* Where to try again after a mismatch, with a star taking more. */
struct retry {
	const char *pattern, *path;
};

/* Only the latest * and the latest ** ever need to take more, so there is no recursion. */
bool glob_match(const char *pattern, const char *path, bool fold_case)
{
	struct retry star = { 0 }, folders = { 0 };
	const char *at = pattern, *next;

	while (*at || *path) {
		size_t stars = *at == '*' ? strspn(at, "*") : 0;
		bool deep = stars > 1 && (at == pattern || at[-1] == '/');

		at += stars;
		if (deep && !*at)
			return true;
		if (deep && *at == '/') {
			folders = (struct retry){ ++at, path };
			star.pattern = NULL;
		} else if (stars) {
			if (deep && at[0] == '\\' && at[1] == '/')
				folders = (struct retry){ at + 2, path };
			star = (struct retry){ at, path };
		} else if (*path && (next = match_byte(at, *path, fold_case))) {
			at = next;
			if (*path++ == '/')
				star.pattern = NULL;
		} else if (star.pattern && *star.path && *star.path != '/') {
			at = star.pattern;
			path = ++star.path;
		} else if (folders.pattern && (next = strchr(folders.path, '/'))) {
			at = folders.pattern;
			path = folders.path = next + 1;
			star.pattern = NULL;
		} else {
			return false;
		}
	}
	return true;
}
