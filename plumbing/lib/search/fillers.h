/*
 * Words such as "the" and "which", in a number of languages. They are indexed like any other. In a
 * query they count only in a pair with another word, or if it has nothing else.
 */
#ifndef ARK_SEARCH_FILLERS_H
#define ARK_SEARCH_FILLERS_H

#include "search/terms.h"

/* A zeroed one is empty. */
struct fillers {
	ARRAY_OF(uint64_t) hashes;
};

int fillers_load(struct fillers *fillers, struct splitter *splitter, struct error *err);

/* How many of these units, from the first, make the longest filler. 0 if none do. */
size_t fillers_match(const struct fillers *fillers, const struct unit *units, size_t count);

#endif
