/*
 * How text is cut for search. It falls into units (words, or characters and clusters where a script
 * has no spaces), and each unit gives terms. A term is known by a hash of TERM_BITS bits.
 */
#ifndef ARK_SEARCH_TERMS_H
#define ARK_SEARCH_TERMS_H

#include "base/array.h"
#include "base/buf.h"
#include "search/script.h"

#define TERM_BITS 40

enum term_kind {
	TERM_WORD,	/* a word's stem */
	TERM_EXACT,	/* a word with its accents, or with the signs of C++ or C# */
	TERM_GRAM,	/* four letters of a word */
	TERM_START,	/* its first three letters */
	TERM_PAIR,	/* the stems of two neighbours */
	TERM_CHARACTER, /* one of SCRIPT_CJK or SCRIPT_SYMBOL */
	TERM_BIGRAM,	/* two of SCRIPT_CJK */
	TERM_CLUSTERS,	/* two or three of SCRIPT_THAI, or one that stands alone */
};

struct unit {
	uint32_t start, end; /* bytes of the text */
	uint32_t first, len; /* its normal form, in `letters` */
	uint64_t hash;	     /* of the normal form */
	uint32_t marks;	     /* a hash of what the normal form leaves out, or 0 */
	enum script script;
};

struct term {
	uint64_t hash;
	uint32_t unit; /* the last one that it draws on */
	uint8_t units; /* how many it draws on */
	uint8_t kind;
	uint8_t offset; /* of a gram in its word */
};

/* A zeroed one is ready. It remembers stems, so use one for many texts, in one thread. */
struct splitter {
	ARRAY_OF(struct unit) units;
	ARRAY_OF(int32_t) letters;
	ARRAY_OF(struct term) terms;
	struct stem *stems;
	struct sb_stemmer *stemmers[SCRIPT_SYMBOL];
};

/* Replace `units` and `letters`, and the second also `terms`. Any bytes under 1 GiB will do. */
int cut_units(struct splitter *splitter, struct span text, struct error *err);
int cut_terms(struct splitter *splitter, struct span text, struct error *err);

void splitter_release(struct splitter *splitter);

float term_weight(enum term_kind kind);
const char *term_kind_name(enum term_kind kind);

/* Adds a term of the last text in a form for people. */
void term_describe(struct splitter *splitter, const struct term *term, struct buf *out);

static inline uint64_t hash_more(uint64_t hash, uint64_t more)
{
	hash = (hash ^ more) * UINT64_C(0x9e3779b97f4a7c15);
	return hash ^ hash >> 29;
}

#endif
