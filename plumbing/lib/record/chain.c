#include "record/chain.h"

#include <string.h>

enum visit {
	VISIT_NONE,
	VISIT_FAILED, /* perhaps only because a head's name gave the wrong number */
	VISIT_DONE,
};

struct walk {
	struct records *records;
	struct object_reader *reader;
	const head_list *since; /* or NULL */
	struct id_map visited;	/* of bytes: enum visit */
	bool has_strayed;
	struct records stored; /* loaded at the first gap */
};

int records_add(struct records *records, const struct record *record, struct error *err)
{
	const char *bytes = arena_copy(&records->arena, record->bytes);
	struct record copy;

	if (!bytes)
		return fail_memory(err);
	record_parse(&copy, &record->id, span_of(bytes, record->bytes.len));
	return array_push(&records->list, copy, err);
}

const struct record *records_find(const struct records *records, const struct id *id)
{
	for (size_t i = 0; i < records->list.len; i++)
		if (id_equal(&records->list.at[i].id, id))
			return &records->list.at[i];
	return NULL;
}

void records_release(struct records *records)
{
	array_release(&records->list);
	array_release(&records->gaps);
	arena_release(&records->arena);
	records->is_whole = false;
}

/* Of two records with one number, the earlier is one whose writer died before publishing it. */
static bool find_below(const struct records *stored, struct head *at)
{
	const struct record *best = NULL;

	for (size_t i = 0; i < stored->list.len; i++) {
		const struct record *record = &stored->list.at[i];

		if (head_is_of(at, &record->machine) && record->number < at->number &&
		    (!best || record->number > best->number ||
		     (record->number == best->number && record->written > best->written)))
			best = record;
	}
	if (best)
		*at = head_of(best);
	return best != NULL;
}

/* Moves `at` to the nearest readable record below a gap, or to number 0. */
static int cross_gap(struct walk *walk, struct head *at, uint8_t *visit, struct error *err)
{
	bool is_new = *visit == VISIT_NONE;

	*visit = VISIT_FAILED;
	if ((is_new && array_push(&walk->records->gaps, at->id, err)) ||
	    (!walk->stored.is_whole && chain_find_all(&walk->stored, walk->reader, err)))
		return -1;
	if (!find_below(&walk->stored, at))
		at->number = 0;
	return 0;
}

static int read_link(struct walk *walk, const struct head *at, const struct record *after,
		     struct record *record, struct error *err)
{
	if (!after)
		return head_read(record, walk->reader, at, err);
	if (record_read(record, walk->reader, &at->id, err))
		return -1;
	if (record->number != at->number || !public_key_equal(&record->machine, &after->machine))
		return fail(err, ERROR_DAMAGED,
			    "a record names one of another log as its previous");
	return 0;
}

static bool is_below_known_tip(const head_list *since, const struct head *head)
{
	for (size_t i = 0; since && i < since->len; i++)
		if (!memcmp(since->at[i].machine, head->machine, MACHINE_TAG_SIZE) &&
		    since->at[i].number > head->number)
			return true;
	return false;
}

static int walk_log(struct walk *walk, struct head at, struct error *err)
{
	struct record record, after;
	bool has_after = false;

	while (at.number) {
		uint8_t *visit = id_map_add(&walk->visited, &at.id, NULL);

		if (!visit)
			return fail_memory(err);
		if (walk->since && head_list_has(walk->since, &at.id))
			*visit = VISIT_DONE;
		if (*visit == VISIT_DONE)
			return 0;
		/* A fork: its older part may be known already. */
		if (is_below_known_tip(walk->since, &at))
			walk->has_strayed = true;
		if (walk->has_strayed)
			return 0;
		if (read_link(walk, &at, has_after ? &after : NULL, &record, err)) {
			if (err->kind != ERROR_DAMAGED || cross_gap(walk, &at, visit, err))
				return -1;
			has_after = false;
			continue;
		}
		if (records_add(walk->records, &record, err))
			return -1;
		*visit = VISIT_DONE;
		after = record;
		has_after = true;
		at.id = record.previous;
		at.number--;
	}
	return 0;
}

static void forget_false_gaps(id_list *gaps, const struct id_map *visited)
{
	for (size_t i = gaps->len; i-- > 0;)
		if (*(const uint8_t *)id_map_find(visited, &gaps->at[i]) == VISIT_DONE)
			gaps->at[i] = gaps->at[--gaps->len];
}

int chain_read(struct records *records, struct object_reader *reader, const head_list *tips,
	       const head_list *since, struct error *err)
{
	struct walk walk = {
		.records = records, .reader = reader, .since = since, .visited.value_size = 1
	};
	int result = 0;

	records_release(records);
	records->is_whole = !since || !since->len;
	for (size_t i = 0; i < tips->len && !result; i++)
		result = walk_log(&walk, tips->at[i], err);
	for (size_t i = 0; since && i < since->len; i++)
		walk.has_strayed |= !id_map_find(&walk.visited, &since->at[i].id);
	forget_false_gaps(&records->gaps, &walk.visited);
	id_map_release(&walk.visited);
	records_release(&walk.stored);
	if (!result && walk.has_strayed)
		return chain_read(records, reader, tips, NULL, err);
	array_sort(&records->list, record_compare);
	return result;
}
