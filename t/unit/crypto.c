#include "../helper/toy-bucket.h"
#include "check.h"
#include "crypto/padding.h"

static struct error err;

static void seal(struct buf *block, enum key_class class, enum codec codec, struct span plain)
{
	struct codec_state state = { 0 };
	struct sealer *sealer;

	if (sealer_create(&sealer, toy()->bucket.keys, &err) ||
	    block_seal(sealer, class, codec, &state, plain, block, &err))
		exit(1);
	guarded_free(sealer);
	codec_release(&state);
}

/* Returns whether it opened. */
static bool open_copy(struct opener *opener, struct span block, struct span expected)
{
	struct buf copy = { 0 };
	struct span plain;

	buf_add(&copy, block.data, block.len);

	bool opened = !block_open(opener, &copy, &plain, &err);
	CHECK(opened ? span_equal(plain, expected) : err.kind == ERROR_DAMAGED);
	buf_release(&copy);
	return opened;
}

/* With more sealers than the opener remembers. */
static void blocks_round_trip(void)
{
	struct opener opener = { .keys = toy()->bucket.keys };
	static uint8_t bytes[64 * KIB];
	struct buf block = { 0 };

	for (unsigned round = 0; round < 300; round++) {
		struct span plain = span_of(bytes, check_below(sizeof(bytes) >> check_below(17)));

		memset(bytes, 'x', plain.len);
		check_fill(bytes, round % 5 ? check_below(plain.len + 1) : plain.len);
		seal(&block, (enum key_class)(round % 2), (enum codec)(round % 3), plain);
		CHECK_INT(block_size(block.data), block.len);
		CHECK(open_copy(&opener, buf_span(&block), plain));
	}
	buf_release(&block);
	opener_release(&opener);
}

static void every_flipped_bit_and_every_cut_is_refused(void)
{
	struct opener opener = { .keys = toy()->bucket.keys };
	const struct span plain = span_of_string("again and again and again and again and again");
	struct buf block = { 0 };

	seal(&block, CLASS_CONTENT, CODEC_ZLIB, plain);
	for (size_t bit = 0; bit < 8 * block.len; bit++) {
		block.data[bit / 8] ^= (uint8_t)(1U << bit % 8);
		CHECK(!open_copy(&opener, buf_span(&block), plain));
		block.data[bit / 8] ^= (uint8_t)(1U << bit % 8);
		CHECK(!open_copy(&opener, span_of(block.data, bit / 8), plain));
	}
	CHECK(open_copy(&opener, buf_span(&block), plain));
	buf_add_byte(&block, 0);
	CHECK(!open_copy(&opener, buf_span(&block), plain));
	buf_release(&block);
	opener_release(&opener);
}

static void a_block_opens_in_no_other_bucket(void)
{
	static const char *const others[] = { "", "play", "work/acme", "Work" };
	const struct span plain = span_of_string("for work");
	struct buf block = { 0 };
	struct bucket bucket;

	seal(&block, CLASS_STRUCTURE, CODEC_NONE, plain);
	for (size_t i = 0; i < COUNT_OF(others); i++) {
		CHECK_OK(bucket_open(&bucket, &toy()->repository, others[i], &err), &err);

		struct opener opener = { .keys = bucket.keys };
		CHECK(!open_copy(&opener, buf_span(&block), plain));
		CHECK(memcmp(&bucket.keys->address, &toy()->bucket.keys->address, KEY_SIZE));
		opener_release(&opener);
		bucket_close(&bucket);
	}
	buf_release(&block);
}

static void equal_bytes_seal_differently_and_short_ones_to_one_size(void)
{
	struct buf one = { 0 }, other = { 0 };

	seal(&one, CLASS_CONTENT, CODEC_NONE, span_of_string("same"));
	seal(&other, CLASS_CONTENT, CODEC_NONE, span_of_string("same"));
	CHECK(memcmp(one.data + BLOCK_HEADER_SIZE, other.data + BLOCK_HEADER_SIZE, 16));
	seal(&other, CLASS_CONTENT, CODEC_NONE, span_of_string("a good deal longer than that"));
	CHECK_INT(one.len, other.len);
	buf_release(&one);
	buf_release(&other);
}

static void padding_costs_at_most_12_percent_and_leaves_few_lengths(void)
{
	size_t lengths = 0, before = 0;

	for (size_t len = 0; len <= 2 * MIB; len++) {
		size_t padded = padded_length(len);

		CHECK(padded >= len && padded >= before && padded_length(padded) == padded);
		CHECK(padded == MIN_PADDED_LENGTH || padded * 100 <= len * 112);
		lengths += padded != before;
		before = padded;
	}
	CHECK_INT(lengths, 1 + 8 * 16 + 5 * 32);
}

static void what_is_wrapped_opens_only_where_it_belongs(void)
{
	const struct key key = toy_key(1), other = toy_key(2);
	const struct span here = span_of_string("here");
	struct buf wrapped = { 0 }, got = { 0 };
	uint8_t bytes[600] = { 0 };

	for (size_t len = 0; len < sizeof(bytes); len++) {
		bytes[check_below(sizeof(bytes))] = 0x80;
		wrapped.len = 0;
		wrap_padded(&wrapped, &key, span_of(bytes, len), here);
		CHECK_INT(wrapped.len, padded_length(len + 1) + WRAP_OVERHEAD);
		CHECK_OK(unwrap_padded(&got, &key, buf_span(&wrapped), here, &err), &err);
		CHECK(span_equal(buf_span(&got), span_of(bytes, len)));
		CHECK(unwrap_padded(&got, &other, buf_span(&wrapped), here, &err));
		CHECK(unwrap_padded(&got, &key, buf_span(&wrapped), span_of("", 0), &err));
		CHECK(unwrap_padded(&got, &key, span_of(wrapped.data, len), here, &err));
	}
	buf_release(&wrapped);
	buf_release(&got);
}

static void a_signature_covers_bytes_label_and_scope(void)
{
	const struct identity *owner = toy()->owner;
	struct scope scope = toy()->bucket.keys->scope;
	struct buf message = { 0 };

	buf_add_string(&message, "said");
	sign(&message, owner, "label", &scope);
	CHECK(is_signed(buf_span(&message), &owner->id, "label", &scope));
	CHECK(!is_signed(buf_span(&message), &owner->id, "labe", &scope));
	CHECK(!is_signed(buf_span(&message), &owner->id, "label", &toy()->repository.key.scope));
	CHECK(!is_signed(buf_span(&message), &toy()->repository.key.identity->id, "label", &scope));
	for (size_t i = 0; i < message.len; i++) {
		message.data[i] ^= 1;
		CHECK(!is_signed(buf_span(&message), &owner->id, "label", &scope));
		message.data[i] ^= 1;
		CHECK(!is_signed(span_of(message.data, i), &owner->id, "label", &scope));
	}
	scope.repository[0] ^= 1;
	CHECK(!is_signed(buf_span(&message), &owner->id, "label", &scope));
	buf_release(&message);
}

int main(void)
{
	RUN(blocks_round_trip);
	RUN(every_flipped_bit_and_every_cut_is_refused);
	RUN(a_block_opens_in_no_other_bucket);
	RUN(equal_bytes_seal_differently_and_short_ones_to_one_size);
	RUN(padding_costs_at_most_12_percent_and_leaves_few_lengths);
	RUN(what_is_wrapped_opens_only_where_it_belongs);
	RUN(a_signature_covers_bytes_label_and_scope);
	return check_done();
}
