/* BM25 over the index. Only the notes in the reader's scope count, in the statistics too. */
#ifndef ARK_SEARCH_RANK_H
#define ARK_SEARCH_RANK_H

#include "memory/scope.h"
#include "search/index.h"
#include "search/question.h"

struct contender {
	uint32_t card;
	uint32_t offset, len; /* the best part */
	float score;
};

typedef ARRAY_OF(struct contender) contender_array;

/* A zeroed one is ready. The arrays are by part of the index. */
struct ranker {
	float *norms; /* BM25's allowance for length, or 0 outside the scope */
	float *scores;
	uint32_t *found;
	uint8_t *counts;
	uint32_t in_scope;
	size_t culprit; /* the tier, after ERROR_DAMAGED */
};

/* Call again whenever the index, the buckets, the day or the filter's first half has changed. */
int rank_set_scope(struct ranker *ranker, const struct word_index *index,
		   const struct catalog *catalog, const struct filter *filter,
		   const bucket_names *buckets, uint32_t today, struct error *err);

/* Fills `scores`, and gives the question's terms their IDF. */
int rank_score(struct ranker *ranker, const struct word_index *index, struct question *question,
	       struct error *err);

/* Replaces `best` with the `most` best notes that the filter accepts, best first. */
int rank_select(const struct ranker *ranker, const struct word_index *index,
		const struct catalog *catalog, const struct filter *filter, size_t most,
		contender_array *best, struct error *err);

void ranker_release(struct ranker *ranker);

#endif
