/* A query, cut into terms. */
#ifndef ARK_SEARCH_QUESTION_H
#define ARK_SEARCH_QUESTION_H

#include "search/fillers.h"

#define QUESTION_MAX (4 * KIB) /* the rest of a longer query is left out */

struct asked_unit {
	enum script script;
	float share; /* of a word, as evidence that a note is related; 0 for a filler */
	uint8_t grams;
	bool alone; /* no neighbour is there to match along with it */
};

struct asked_term {
	struct term term;
	uint32_t again; /* the index of its next occurrence, or 0 */
	bool telling;	/* it is the first occurrence, and does not come from fillers alone */
	float weight;	/* if so, that of its kind times its IDF, once the index has been asked */
};

/* A zeroed one is ready, and can be used again. */
struct question {
	ARRAY_OF(struct asked_unit) units;
	ARRAY_OF(struct asked_term) terms;
	uint32_t *slots; /* one more than the index of a term */
	size_t slot_count;
	struct fillers fillers;
};

int question_parse(struct question *question, struct splitter *splitter, struct span text,
		   struct error *err);

static inline uint32_t *question_slot(const struct question *question, uint64_t hash)
{
	for (size_t at = hash;; at++) {
		uint32_t *slot = &question->slots[at & (question->slot_count - 1)];

		if (!*slot || question->terms.at[*slot - 1].term.hash == hash)
			return slot;
	}
}

void question_release(struct question *question);

#endif
