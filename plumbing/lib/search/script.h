/* What cutting text needs to know about writing systems. No language is ever named or guessed. */
#ifndef ARK_SEARCH_SCRIPT_H
#define ARK_SEARCH_SCRIPT_H

#include <stdbool.h>
#include <stdint.h>

enum script {
	SCRIPT_NONE, /* spaces and punctuation */
	SCRIPT_MARK, /* belongs to the letter before it */

	/* These are cut into words. */
	SCRIPT_DIGIT,
	SCRIPT_LATIN,
	SCRIPT_GREEK,
	SCRIPT_CYRILLIC,
	SCRIPT_ARMENIAN,
	SCRIPT_HEBREW,
	SCRIPT_ARABIC,
	SCRIPT_DEVANAGARI,
	SCRIPT_TAMIL,
	SCRIPT_OTHER,

	/* These are cut into characters or clusters. */
	SCRIPT_SYMBOL,
	SCRIPT_CJK,  /* Han, kana and Hangul */
	SCRIPT_THAI, /* with Lao, Khmer, Burmese and Tibetan, which also leave no spaces */
};

static inline bool script_has_words(enum script script)
{
	return script >= SCRIPT_DIGIT && script < SCRIPT_SYMBOL;
}

enum script script_of(int32_t character);

/* The name of a Snowball stemmer, or NULL. */
const char *script_stemmer(enum script script);

/* Whether writers often leave this mark out, as with accents and Arabic or Hebrew vowels. */
bool script_drops_mark(enum script script, int32_t letter, int32_t mark);

/* The letter or digit that is typed in place of a variant: o for ø, 3 for ٣. 0 for a filler. */
int32_t script_plain(int32_t character);

/* Whether a character of SCRIPT_THAI belongs to the cluster that `previous` is in. */
bool script_continues_cluster(int32_t previous, int32_t character);

#endif
