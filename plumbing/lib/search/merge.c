/* Making one segment of several. */
#include "search/index.h"

struct merge {
	const struct word_index *index;
	const struct open_segment *tiers;
	size_t count, culprit;
	struct segment_cursor cursors[MERGE_MAX];
	uint32_t *numbers; /* for each part of the index, its number in the new segment */
	struct segment_writer writer;
};

static void copy_parts(struct merge *merge)
{
	uint32_t next = 0;

	for (const struct open_segment *tier = merge->tiers; tier < merge->tiers + merge->count;
	     tier++) {
		for (uint32_t i = 0; i < tier->segment.part_count; i++) {
			struct part part = segment_part(&tier->segment, i);
			bool live = merge->index->owners[tier->first + i] != NO_CARD;

			merge->numbers[tier->first + i] = live ? next++ : NO_CARD;
			if (live)
				segment_add_part(&merge->writer, &part);
		}
	}
}

/* Copies the term that a cursor is at, and moves it on. */
static int copy_term(struct merge *merge, size_t which, struct error *err)
{
	struct segment_cursor *cursor = &merge->cursors[which];
	const uint32_t *numbers = merge->numbers + merge->tiers[which].first;
	uint32_t part;
	uint8_t count;

	while (postings_take(&cursor->postings, &part, &count))
		if (numbers[part] != NO_CARD &&
		    segment_add_posting(&merge->writer, cursor->term, numbers[part], count, err))
			return -1;
	merge->culprit = which;
	return segment_advance(cursor, err);
}

/* A fresh cursor is at term 0 with no postings, so the first round only starts them all. */
static int copy_terms(struct merge *merge, struct error *err)
{
	for (size_t i = 0; i < merge->count; i++)
		merge->cursors[i].segment = &merge->tiers[i].segment;
	for (uint64_t term = 0, next; term != NO_TERM; term = next) {
		next = NO_TERM;
		for (size_t i = 0; i < merge->count; i++) {
			if (merge->cursors[i].term == term && copy_term(merge, i, err))
				return -1;
			if (merge->cursors[i].term < next)
				next = merge->cursors[i].term;
		}
	}
	return 0;
}

int word_index_merge(const struct word_index *index, size_t first, size_t count, size_t *culprit,
		     struct error *err)
{
	struct merge merge = { index, index->tiers.at + first, count,
			       .numbers = calloc(index->part_count, sizeof(uint32_t)) };
	struct segment_name name = word_index_new_name();

	if (!merge.numbers)
		return fail_memory(err);
	copy_parts(&merge);

	bool failed = segment_begin(&merge.writer, index->profile, name.path, err) ||
		      copy_terms(&merge, err) || segment_finish(&merge.writer, name.path, err);
	*culprit = first + merge.culprit;
	segment_writer_release(&merge.writer);
	free(merge.numbers);
	return failed ? -1 : 0;
}
