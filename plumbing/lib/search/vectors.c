#include "search/vectors.h"

#include "base/wire.h"
#include "memory/text.h"

#include <math.h>
#include <string.h>

#define SHEAF_PREFIX 12 /* the key and the dimensions */
#define PART_PREFIX 12	/* its offset, its length, and the squared length of its vector */

void vectors_init(struct vectors *vectors, int profile, const char *model)
{
	struct fingerprint name = fingerprint_bytes(span_of_string(model));

	*vectors = (struct vectors){ { profile, VECTORS_PATH,
				       .head = span_of(vectors->head, sizeof(vectors->head)) },
				     .head = "vectors1" };
	memcpy(vectors->head + 8, &name, sizeof(name));
}

void vectors_release(struct vectors *vectors)
{
	array_release(&vectors->sheaves);
	arena_release(&vectors->arena);
	vectors->dimensions = 0;
}

static void on_restart(void *vectors)
{
	vectors_release(vectors);
}

static int on_frame(void *context, struct span frame, struct error *err)
{
	struct vectors *vectors = context;
	size_t dimensions = frame.len > SHEAF_PREFIX ? load_u32(frame.data + 8) : 0;

	if (!dimensions || dimensions > DIMENSIONS_MAX ||
	    (frame.len - SHEAF_PREFIX) % (PART_PREFIX + dimensions) ||
	    (vectors->dimensions && dimensions != vectors->dimensions))
		return 0;
	vectors->dimensions = dimensions;
	return array_push(&vectors->sheaves, ((struct sheaf){ load_u64(frame.data), frame }), err);
}

static int compare_keys(const void *a, const void *b)
{
	return COMPARE(((const struct sheaf *)a)->key, ((const struct sheaf *)b)->key);
}

int vectors_read(struct vectors *vectors, struct error *err)
{
	const struct journal_reader reader = { on_restart, on_frame, vectors };
	struct journal before = vectors->journal;
	int result = journal_read(&vectors->journal, &reader, &vectors->arena, err);

	if (before.birth != vectors->journal.birth || before.end != vectors->journal.end)
		array_sort(&vectors->sheaves, compare_keys);
	return result;
}

uint64_t vectors_key(const struct card *card)
{
	return (load_u64(card->seen.content.bytes) ^ (uint64_t)card->title_hash << 1) | 1;
}

const struct sheaf *vectors_find(const struct vectors *vectors, uint64_t key)
{
	return array_find(&vectors->sheaves, &(struct sheaf){ .key = key }, compare_keys);
}

void sheaf_begin(struct buf *frame, uint64_t key, size_t dimensions)
{
	put_u64(frame, key);
	put_u32(frame, (uint32_t)dimensions);
}

/* Only the direction matters, so each vector is scaled to fill a signed byte. */
void sheaf_add(struct buf *frame, uint32_t offset, uint32_t len, const float *vector,
	       size_t dimensions)
{
	float largest = 1e-30F;
	uint32_t squared = 0;

	put_u32(frame, offset);
	put_u32(frame, len);

	uint8_t *room = buf_room(frame, 4 + dimensions);
	if (!room)
		return;
	for (size_t i = 0; i < dimensions; i++)
		largest = fmaxf(largest, fabsf(vector[i]));
	for (size_t i = 0; i < dimensions; i++) {
		long value = lroundf(vector[i] / largest * INT8_MAX);

		room[4 + i] = (uint8_t)value;
		squared += (uint32_t)(value * value);
	}
	store_u32(room, squared);
	frame->len += 4 + dimensions;
}

static float cosine(const uint8_t *one, const uint8_t *other, size_t dimensions)
{
	const int8_t *a = (const int8_t *)one + PART_PREFIX,
		     *b = (const int8_t *)other + PART_PREFIX;
	float lengths = sqrtf((float)load_u32(one + 8) * (float)load_u32(other + 8));
	int32_t sum = 0;
	size_t i = 0;

	/* A fixed count is what compilers turn into vector instructions. */
	for (; i + 32 <= dimensions; i += 32)
		for (size_t j = 0; j < 32; j++)
			sum += a[i + j] * b[i + j];
	for (; i < dimensions; i++)
		sum += a[i] * b[i];
	return lengths > 0 ? (float)sum / lengths : 0;
}

struct likeness sheaf_compare(const struct sheaf *sheaf, const struct sheaf *query,
			      size_t dimensions)
{
	size_t size = PART_PREFIX + dimensions, count = (sheaf->frame.len - SHEAF_PREFIX) / size;
	struct likeness likeness = { .best = -1 };

	for (size_t i = 0; i < count; i++) {
		const uint8_t *part = sheaf->frame.data + SHEAF_PREFIX + i * size;
		float value = cosine(part, query->frame.data + SHEAF_PREFIX, dimensions);

		likeness.mean += value / (float)count;
		if (value > likeness.best)
			likeness = (struct likeness){ value, likeness.mean, load_u32(part),
						      load_u32(part + 4) };
	}
	return likeness;
}

static int keep_only(struct vectors *vectors, const bool *wanted, struct error *err)
{
	struct buf frames = { 0 };

	for (size_t i = 0; i < vectors->sheaves.len; i++)
		if (wanted[i] || vectors->sheaves.at[i].key == YARDSTICK_KEY)
			journal_frame(&frames, vectors->sheaves.at[i].frame);

	bool failed = buf_check(&frames, err) ||
		      journal_replace(&vectors->journal, buf_span(&frames), err) ||
		      vectors_read(vectors, err);
	buf_release(&frames);
	return failed ? -1 : 0;
}

int vectors_tidy(struct vectors *vectors, const struct catalog *catalog, bool always,
		 struct error *err)
{
	bool *wanted = calloc(vectors->sheaves.len + 1, sizeof(*wanted));
	size_t live = 0;

	if (!wanted)
		return fail_memory(err);
	for (size_t i = 0; i < catalog->cards.len; i++) {
		const struct card *card = &catalog->cards.at[i];
		const struct sheaf *sheaf = vectors_find(vectors, vectors_key(card));

		if (sheaf && card_is_note(card)) {
			wanted[sheaf - vectors->sheaves.at] = true;
			live++;
		}
	}

	int result = always || vectors->sheaves.len > 2 * live + 64
			     ? keep_only(vectors, wanted, err)
			     : 0;
	free(wanted);
	return result;
}
