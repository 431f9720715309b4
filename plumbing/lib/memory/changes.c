/* Telling additions, edits, renames and deletions apart. */
#include "base/wire.h"
#include "memory/path.h"
#include "memory/reconcile.h"

#include <string.h>

/* What a file that has appeared may share with one that has gone, from the surest to the least. */
enum resemblance {
	SAME_CONTENT_AND_NAME,
	SAME_CONTENT,
	SAME_TITLE,
	RESEMBLANCE_END
};

struct clue {
	uint64_t key;
	size_t gone; /* an index into `gone` */
};

static bool has_changed(const struct notebook *notebook, const struct card *card)
{
	return card_is_unrecorded(card) ||
	       (card_has_file(card) &&
		strcmp(card->kept.bucket, bucket_holding(&notebook->buckets, card->path)) != 0);
}

static int collect(struct changes *changes, const struct notebook *notebook, bool notes,
		   struct error *err)
{
	for (size_t i = 0; i < notebook->catalog.cards.len; i++) {
		const struct card *card = &notebook->catalog.cards.at[i];
		bool changed = has_changed(notebook, card);

		if ((!changed && !card_is_lost(card)) || path_is_note(card->path) != notes)
			continue;
		if (changed ? array_push(&changes->written,
					 ((struct change){ i, card->kept.state ? i : NOWHERE }),
					 err)
			    : array_push(&changes->gone, i, err))
			return -1;
	}
	return 0;
}

/* 0 if the card cannot be alike in this way. */
static uint64_t key_of(const struct card *card, enum resemblance resemblance)
{
	const struct fingerprint *content =
		card_has_file(card) ? &card->seen.content : &card->kept.content;
	uint64_t key = load_u64(content->bytes) ^ path_is_note(card->path);

	if (resemblance == SAME_TITLE)
		return path_is_note(card->path) && *card->title ? card->title_hash : 0;
	return resemblance == SAME_CONTENT ? key
					   : key ^ text_hash(span_of_string(path_last(card->path)));
}

static int compare_clues(const void *a, const void *b)
{
	const struct clue *left = a, *right = b;

	return left->key != right->key ? COMPARE(left->key, right->key)
				       : COMPARE(left->gone, right->gone);
}

/* Of the clues with this key, those that are used up come first. Gives the next, or `count`. */
static size_t first_unused(const struct changes *changes, const struct clue *clues, size_t count,
			   uint64_t key)
{
	size_t low = 0, high = count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (clues[middle].key < key ||
		    (clues[middle].key == key && changes->gone.at[clues[middle].gone] == NOWHERE))
			low = middle + 1;
		else
			high = middle;
	}
	return low < count && clues[low].key == key ? low : count;
}

static bool is_newcomer(const struct catalog *catalog, const struct change *change)
{
	return change->origin == NOWHERE ||
	       (change->origin == change->card &&
		catalog->cards.at[change->card].kept.state != KEPT_HERE);
}

static void pair_by(struct changes *changes, const struct catalog *catalog,
		    enum resemblance resemblance, struct clue *clues)
{
	size_t count = 0;

	for (size_t i = 0; i < changes->gone.len; i++)
		if (changes->gone.at[i] != NOWHERE)
			clues[count++] = (struct clue){
				key_of(&catalog->cards.at[changes->gone.at[i]], resemblance), i
			};
	qsort(clues, count, sizeof(*clues), compare_clues);
	for (size_t i = 0; count && i < changes->written.len; i++) {
		struct change *change = &changes->written.at[i];
		uint64_t key = key_of(&catalog->cards.at[change->card], resemblance);
		size_t at = first_unused(changes, clues, count, key);

		if (!key || at == count || !is_newcomer(catalog, change))
			continue;
		change->origin = changes->gone.at[clues[at].gone];
		changes->gone.at[clues[at].gone] = NOWHERE;
	}
}

/* A command knows what it has moved, even if a twin has gone too. */
static void pair_intended(struct changes *changes, const struct catalog *catalog,
			  const struct intent *intent)
{
	for (size_t i = 0; i < changes->gone.len; i++) {
		if (strcmp(catalog->cards.at[changes->gone.at[i]].path, intent->from) != 0)
			continue;
		for (size_t j = 0; j < changes->written.len; j++) {
			if (!strcmp(catalog->cards.at[changes->written.at[j].card].path,
				    intent->path)) {
				changes->written.at[j].origin = changes->gone.at[i];
				changes->gone.at[i] = NOWHERE;
			}
		}
	}
}

static void count_notes(struct changes *changes, const struct catalog *catalog)
{
	size_t len = 0;

	for (size_t i = 0; i < changes->gone.len; i++) {
		size_t card = changes->gone.at[i];

		if (card == NOWHERE)
			continue;
		changes->gone.at[len++] = card;
		changes->notes_gone += path_is_note(catalog->cards.at[card].path);
	}
	changes->gone.len = len;
	for (size_t i = 0; changes->notes_gone && i < catalog->cards.len; i++)
		changes->notes_before += catalog->cards.at[i].kept.state == KEPT_HERE &&
					 path_is_note(catalog->cards.at[i].path);
}

int changes_find(struct changes *changes, const struct notebook *notebook,
		 const struct intent *intent, struct error *err)
{
	if (collect(changes, notebook, true, err) || collect(changes, notebook, false, err))
		return -1;

	struct clue *clues = calloc(changes->gone.len + 1, sizeof(*clues));
	if (!clues)
		return fail_memory(err);
	if (intent && intent->from)
		pair_intended(changes, &notebook->catalog, intent);
	for (enum resemblance resemblance = 0; resemblance < RESEMBLANCE_END; resemblance++)
		pair_by(changes, &notebook->catalog, resemblance, clues);
	free(clues);
	count_notes(changes, &notebook->catalog);
	return 0;
}

void changes_release(struct changes *changes)
{
	array_release(&changes->written);
	array_release(&changes->gone);
}
