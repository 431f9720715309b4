#include "search/rank.h"

#include <math.h>
#include <string.h>

#define K1 1.2F
#define B 0.75F

void ranker_release(struct ranker *ranker)
{
	free(ranker->norms);
	free(ranker->scores);
	free(ranker->found);
	free(ranker->counts);
	*ranker = (struct ranker){ 0 };
}

static int allocate(struct ranker *ranker, size_t parts, struct error *err)
{
	ranker_release(ranker);
	ranker->norms = calloc(parts + 1, sizeof(*ranker->norms));
	ranker->scores = calloc(parts + 1, sizeof(*ranker->scores));
	ranker->found = calloc(parts + 1, sizeof(*ranker->found));
	ranker->counts = calloc(parts + 1, sizeof(*ranker->counts));
	if (!ranker->norms || !ranker->scores || !ranker->found || !ranker->counts)
		return fail_memory(err);
	return 0;
}

int rank_set_scope(struct ranker *ranker, const struct word_index *index,
		   const struct catalog *catalog, const struct filter *filter,
		   const bucket_names *buckets, uint32_t today, struct error *err)
{
	uint64_t total = 0;

	if (allocate(ranker, index->part_count, err))
		return -1;
	for (size_t i = 0; i < index->tiers.len; i++) {
		const struct open_segment *tier = &index->tiers.at[i];

		for (uint32_t part = 0; part < tier->segment.part_count; part++) {
			uint32_t owner = index->owners[tier->first + part];
			uint64_t units = segment_part(&tier->segment, part).units + UINT64_C(1);

			if (owner == NO_CARD ||
			    !filter_covers(filter, buckets, today, &catalog->cards.at[owner]))
				continue;
			ranker->norms[tier->first + part] = (float)units;
			ranker->in_scope++;
			total += units;
		}
	}

	float per_unit = total ? B * (float)ranker->in_scope / (float)total : 0;
	for (uint32_t i = 0; i < index->part_count; i++)
		if (ranker->norms[i] > 0)
			ranker->norms[i] = K1 * (1 - B + per_unit * ranker->norms[i]);
	return 0;
}

/* Fills `found` and `counts` with the term's parts in scope. */
static int gather(struct ranker *ranker, const struct word_index *index, uint64_t term,
		  uint32_t *count, struct error *err)
{
	const float *norms = ranker->norms;
	uint32_t *found = ranker->found, len = 0, part;
	uint8_t *counts = ranker->counts, times;

	for (size_t i = 0; i < index->tiers.len; i++) {
		uint32_t first = index->tiers.at[i].first;
		struct postings start;

		ranker->culprit = i;
		if (segment_find(&index->tiers.at[i].segment, term, &start, err))
			return -1;
		for (struct postings postings = start; postings_take(&postings, &part, &times);) {
			found[len] = first + part;
			counts[len] = times;
			len += norms[first + part] > 0;
		}
	}
	*count = len;
	return 0;
}

static int score_term(struct ranker *ranker, const struct word_index *index,
		      struct asked_term *term, struct error *err)
{
	uint32_t count;

	if (gather(ranker, index, term->term.hash, &count, err))
		return -1;
	term->weight = term_weight(term->term.kind) *
		       logf(1 + ((float)(ranker->in_scope - count) + 0.5F) / ((float)count + 0.5F));

	float ceiling = term->weight * (K1 + 1);
	for (uint32_t i = 0; i < count; i++) {
		uint32_t part = ranker->found[i];
		float times = ranker->counts[i];

		ranker->scores[part] += ceiling * times / (times + ranker->norms[part]);
	}
	return 0;
}

int rank_score(struct ranker *ranker, const struct word_index *index, struct question *question,
	       struct error *err)
{
	memset(ranker->scores, 0, index->part_count * sizeof(*ranker->scores));
	for (size_t i = 0; i < question->terms.len; i++) {
		struct asked_term *term = &question->terms.at[i];

		if (term->telling && score_term(ranker, index, term, err))
			return -1;
	}
	return 0;
}

static bool is_better(const struct contender *a, const struct contender *b,
		      const struct catalog *catalog)
{
	if (a->score != b->score)
		return a->score > b->score;
	return strcmp(catalog->cards.at[a->card].path, catalog->cards.at[b->card].path) < 0;
}

/* Keeps the `most` best in order. */
static int offer(contender_array *best, size_t most, struct contender contender,
		 const struct catalog *catalog, struct error *err)
{
	if (best->len == most && !is_better(&contender, &best->at[most - 1], catalog))
		return 0;
	if (best->len < most && array_push(best, contender, err))
		return -1;

	size_t at = best->len - 1;
	for (; at && is_better(&contender, &best->at[at - 1], catalog); at--)
		best->at[at] = best->at[at - 1];
	best->at[at] = contender;
	return 0;
}

/* A note's parts are neighbours. Moves `at` to the last of them. */
static struct contender best_part(const struct ranker *ranker, const struct word_index *index,
				  const struct open_segment *tier, uint32_t *at)
{
	uint32_t end = tier->first + tier->segment.part_count, best = *at;

	while (*at + 1 < end && index->owners[*at + 1] == index->owners[best])
		if (ranker->scores[++*at] > ranker->scores[best])
			best = *at;

	struct part part = segment_part(&tier->segment, best - tier->first);
	return (struct contender){ index->owners[best], part.offset, part.len,
				   ranker->scores[best] };
}

int rank_select(const struct ranker *ranker, const struct word_index *index,
		const struct catalog *catalog, const struct filter *filter, size_t most,
		contender_array *best, struct error *err)
{
	float least = 1e-9F;

	best->len = 0;
	for (size_t i = 0; i < index->tiers.len; i++) {
		const struct open_segment *tier = &index->tiers.at[i];
		const float *scores = ranker->scores;

		for (uint32_t at = tier->first, end = at + tier->segment.part_count; at < end;
		     at++) {
			if (scores[at] < least ||
			    !filter_accepts(filter, &catalog->cards.at[index->owners[at]]))
				continue;
			if (offer(best, most, best_part(ranker, index, tier, &at), catalog, err))
				return -1;
			if (best->len == most)
				least = best->at[most - 1].score;
		}
	}
	return 0;
}
