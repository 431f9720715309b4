#include "base/diff-lines.h"

#include "base/clock.h"
#include "base/text.h"

#include <stdlib.h>

/* One search tries this many edits, and then goes on from the furthest point that it reached. */
#define MOST_EDITS 2048
#define FEWEST_EDITS 32
#define WORK_BUDGET (UINT32_C(1) << 28)

#define UNREACHED (-1)

/* The lines that are left to match, each as a number that it shares with its equals. */
struct sequence {
	uint32_t *kinds, *indexes;
	int32_t len;
	bool *changed;
};

struct kind {
	uint32_t first, hash; /* its first line, counted from 1; 0 in a free slot */
	bool side, seen[2];
};

struct kinds {
	struct kind *slots;
	size_t mask;
	uint64_t seed;
	const struct lines *sides[2];
};

static int split(struct lines *lines, struct span text)
{
	*lines = (struct lines){ .text = text };
	for (struct span rest = text; rest.len; lines->count++)
		span_next_line(&rest);
	lines->starts = calloc((size_t)lines->count + 1, sizeof(*lines->starts));
	lines->changed = calloc((size_t)lines->count + 1, sizeof(*lines->changed));
	if (!lines->starts || !lines->changed)
		return -1;
	for (uint32_t i = 0; i < lines->count; i++)
		lines->starts[i + 1] = lines->starts[i] + (uint32_t)span_next_line(&text).len;
	return 0;
}

static uint32_t hash_line(uint64_t hash, struct span line)
{
	for (size_t i = 0; i < line.len; i++) {
		hash = (hash ^ line.data[i]) * UINT64_C(0x9e3779b97f4a7c15);
		hash ^= hash >> 32;
	}
	return (uint32_t)hash;
}

static uint32_t kind_of(struct kinds *kinds, bool is_new, uint32_t index)
{
	struct span line = lines_at(kinds->sides[is_new], index);
	uint32_t hash = hash_line(kinds->seed, line);

	for (size_t at = hash & kinds->mask;; at = (at + 1) & kinds->mask) {
		struct kind *kind = &kinds->slots[at];

		if (!kind->first)
			*kind = (struct kind){ index + 1, hash, is_new, { false, false } };
		else if (kind->hash != hash ||
			 !span_equal(line, lines_at(kinds->sides[kind->side], kind->first - 1)))
			continue;
		kind->seen[is_new] = true;
		return (uint32_t)at;
	}
}

/* A line that the other side lacks is changed for certain, and would only slow the search. */
static void drop_unmatched(struct sequence *side, const struct kinds *kinds, bool is_new)
{
	int32_t kept = 0;

	for (int32_t i = 0; i < side->len; i++) {
		if (!kinds->slots[side->kinds[i]].seen[!is_new]) {
			side->changed[side->indexes[i]] = true;
			continue;
		}
		side->kinds[kept] = side->kinds[i];
		side->indexes[kept++] = side->indexes[i];
	}
	side->len = kept;
}

static int classify(struct sequence sides[2], const struct lines *old, const struct lines *new,
		    uint32_t first)
{
	/* The seed changes no result. It keeps a text from being made to collide. */
	struct kinds kinds = { .mask = 1, .seed = (uint64_t)clock_now(), .sides = { old, new } };
	size_t lines = (size_t)sides[0].len + (size_t)sides[1].len;

	while (kinds.mask < lines + lines / 4)
		kinds.mask = 2 * kinds.mask + 1;
	kinds.slots = calloc(kinds.mask + 1, sizeof(*kinds.slots));
	if (!kinds.slots)
		return -1;
	for (int side = 0; side < 2; side++) {
		for (int32_t i = 0; i < sides[side].len; i++) {
			sides[side].indexes[i] = first + (uint32_t)i;
			sides[side].kinds[i] = kind_of(&kinds, side, first + (uint32_t)i);
		}
	}
	drop_unmatched(&sides[0], &kinds, false);
	drop_unmatched(&sides[1], &kinds, true);
	free(kinds.slots);
	return 0;
}

/*
 * Row `edits` of the trace holds, for each number of deletions among that many edits, how many old
 * lines can be passed.
 */
static int32_t *row_of(int32_t *trace, int32_t edits)
{
	return trace + edits * (edits + 1) / 2;
}

/* Whether the best last edit to a place in a row is a deletion. */
static bool comes_by_deletion(const int32_t *above, int32_t edits, int32_t deletions)
{
	return deletions == edits || (deletions && above[deletions - 1] >= above[deletions]);
}

static int32_t advance(const struct sequence sides[2], const int32_t *above, int32_t edits,
		       int32_t deletions)
{
	int32_t x = 0;

	if (edits) {
		bool deletes = comes_by_deletion(above, edits, deletions);

		if (above[deletions - deletes] == UNREACHED)
			return UNREACHED;
		x = above[deletions - deletes] + deletes;
	}

	int32_t y = x + edits - 2 * deletions;
	if (x > sides[0].len || y > sides[1].len)
		return UNREACHED;
	while (x < sides[0].len && y < sides[1].len && sides[0].kinds[x] == sides[1].kinds[y])
		x++, y++;
	return x;
}

static void pass_over(struct sequence *side, int32_t count)
{
	side->kinds += count;
	side->indexes += count;
	side->len -= count;
}

/* Marks the edits that lead to a place in the trace, and takes all before it off the sides. */
static void follow(struct sequence sides[2], int32_t *trace, int32_t edits, int32_t deletions)
{
	int32_t end_x = row_of(trace, edits)[deletions], end_y = end_x + edits - 2 * deletions;

	while (edits) {
		const int32_t *above = row_of(trace, edits - 1);
		bool deletes = comes_by_deletion(above, edits--, deletions);
		struct sequence *side = &sides[!deletes];

		deletions -= deletes;
		side->changed[side->indexes[above[deletions] +
					    (deletes ? 0 : edits - 2 * deletions)]] = true;
	}
	pass_over(&sides[0], end_x);
	pass_over(&sides[1], end_y);
}

static void search(struct sequence sides[2], int32_t *trace, int32_t most_edits)
{
	int32_t best = -1, best_edits = 0, best_deletions = 0, all = sides[0].len + sides[1].len;

	for (int32_t edits = 0; edits <= most_edits && best < all; edits++) {
		int32_t *row = row_of(trace, edits);

		for (int32_t deletions = 0; deletions <= edits; deletions++) {
			int32_t x = row[deletions] = advance(sides, row - edits, edits, deletions);
			int32_t passed = 2 * (x - deletions) + edits;

			if (x != UNREACHED && passed > best) {
				best = passed;
				best_edits = edits;
				best_deletions = deletions;
			}
		}
	}
	follow(sides, trace, best_edits, best_deletions);
}

static int mark_edits(struct sequence sides[2])
{
	uint32_t lines = (uint32_t)(sides[0].len + sides[1].len);
	size_t most = smaller(WORK_BUDGET / (lines + 1) + FEWEST_EDITS, smaller(lines, MOST_EDITS));
	int32_t *trace = calloc((most + 1) * (most + 2) / 2, sizeof(*trace));

	if (!trace)
		return -1;
	while (sides[0].len && sides[1].len)
		search(sides, trace, (int32_t)most);
	for (int side = 0; side < 2; side++)
		for (int32_t i = 0; i < sides[side].len; i++)
			sides[side].changed[sides[side].indexes[i]] = true;
	free(trace);
	return 0;
}

int lines_compare(struct lines *old, struct span old_text, struct lines *new, struct span new_text,
		  struct error *err)
{
	*new = (struct lines){ 0 };
	if (split(old, old_text) || split(new, new_text))
		return fail_memory(err);

	uint32_t first = 0, old_end = old->count, new_end = new->count;
	while (first < old_end && first < new_end &&
	       span_equal(lines_at(old, first), lines_at(new, first)))
		first++;
	while (first < old_end && first < new_end &&
	       span_equal(lines_at(old, old_end - 1), lines_at(new, new_end - 1)))
		old_end--, new_end--;

	size_t old_len = old_end - first, new_len = new_end - first;
	uint32_t *room = calloc(2 * (old_len + new_len) + 1, sizeof(*room));
	if (!room)
		return fail_memory(err);

	struct sequence sides[2] = {
		{ room, room + old_len, (int32_t)old_len, old->changed },
		{ room + 2 * old_len, room + 2 * old_len + new_len, (int32_t)new_len,
		  new->changed },
	};
	int failed = classify(sides, old, new, first) || mark_edits(sides);
	free(room);
	return failed ? fail_memory(err) : 0;
}

void lines_release(struct lines *lines)
{
	free(lines->starts);
	free(lines->changed);
	*lines = (struct lines){ 0 };
}
