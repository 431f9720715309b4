#include "object/chunker.h"

#include "base/wire.h"

#include <sodium.h>
#include <string.h>

/* No cut comes before the minimum, and after it one byte in 2^15 is one: 64 KiB on average. */
#define MIN_CHUNK (32 * KIB)
#define MAX_CHUNK (256 * KIB)
#define CUT_BITS 15
#define WINDOW 64 /* the bytes that the rolling hash depends on */
#define DATABASE_CHUNK (8 * KIB)
#define MIN_HOLE (4 * KIB)

/* Beyond this offset chunks are four times as large, which keeps huge files' lists short. */
#define LARGE_OFFSET (256 * MIB)
#define LARGE_SHIFT 2

struct chunker {
	uint64_t gear[256];
	uint8_t name_key[crypto_shorthash_KEYBYTES];
};

int chunker_create(struct chunker **out, const struct key *key, struct error *err)
{
	struct chunker *chunker = guarded_alloc(sizeof(*chunker));

	if (!chunker)
		return fail_memory(err);
	randombytes_buf_deterministic(chunker, sizeof(*chunker), key->bytes);
	for (size_t i = 0; i < COUNT_OF(chunker->gear); i++)
		chunker->gear[i] = load_u64((const uint8_t *)&chunker->gear[i]);
	*out = chunker;
	return 0;
}

uint64_t chunker_hash(const struct chunker *chunker, struct span bytes)
{
	uint8_t hash[crypto_shorthash_BYTES];

	crypto_shorthash(hash, bytes.data, bytes.len, chunker->name_key);
	return load_u64(hash);
}

size_t count_zeros(struct span bytes)
{
	static const uint8_t zeros[512];
	size_t count = 0;

	while (bytes.len - count >= sizeof(zeros) &&
	       !memcmp(bytes.data + count, zeros, sizeof(zeros)))
		count += sizeof(zeros);
	while (count < bytes.len && !bytes.data[count])
		count++;
	return count;
}

static size_t find_cut(const uint64_t *gear, struct span bytes, unsigned shift)
{
	const uint64_t below = UINT64_C(1) << (64 - CUT_BITS - shift);
	size_t at = MIN_CHUNK << shift;
	uint64_t hash = 0;

	if (bytes.len <= at)
		return bytes.len;
	for (size_t i = at - WINDOW; i < at; i++)
		hash = (hash << 1) + gear[bytes.data[i]];
	/* Two bytes a step: the hash after both does not wait for the hash after the first. */
	for (; at + 2 <= bytes.len; at += 2) {
		uint64_t first = gear[bytes.data[at]], second = gear[bytes.data[at + 1]];

		if ((hash << 1) + first < below)
			return at + 1;
		hash = (hash << 2) + ((first << 1) + second);
		if (hash < below)
			return at + 2;
	}
	return bytes.len;
}

static size_t next_piece(struct cutter *cutter, struct span rest, bool is_all)
{
	unsigned shift = cutter->offset >= LARGE_OFFSET ? LARGE_SHIFT : 0;
	size_t most = MAX_CHUNK << shift;

	if (cutter->page_size) {
		most = (cutter->page_size > DATABASE_CHUNK ? cutter->page_size : DATABASE_CHUNK)
		       << shift;
		return rest.len >= most || is_all ? smaller(rest.len, most) : 0;
	}

	size_t zeros = count_zeros(rest);
	if (zeros >= MIN_HOLE || (zeros && cutter->in_hole)) {
		cutter->in_hole = true;
		return zeros;
	}
	if (!rest.len || (rest.len < most && !is_all))
		return 0;
	cutter->in_hole = false;
	return find_cut(cutter->chunker->gear, span_of(rest.data, smaller(rest.len, most)), shift);
}

size_t cutter_next(struct cutter *cutter, struct span rest, bool is_all)
{
	size_t len = next_piece(cutter, rest, is_all);

	cutter->offset += len;
	return len;
}
