#include "base/wire.h"
#include "base/checksum.h"
#include "base/hex.h"
#include "check.h"

static void values_round_trip_and_no_beginning_parses(void)
{
	struct buf out = { 0 };

	for (unsigned round = 0; round < 2000; round++) {
		uint64_t plain = check_random() >> check_below(64);
		int64_t other = (int64_t)(check_random() >> 1 >> check_below(63));

		other = round % 2 ? other : -other - 1;
		out.len = 0;
		put_varint(&out, plain);
		put_signed(&out, other);
		put_string(&out, "text");
		put_terminated(&out, "name");
		for (size_t len = 0; len <= out.len; len++) {
			struct reader in = reader_of(span_of(out.data, len));
			bool is_same = get_varint(&in) == plain && get_signed(&in) == other &&
				       span_equal(get_text(&in, 4), span_of_string("text")) &&
				       !strcmp(get_terminated(&in, 4), "name");

			CHECK(is_same == (len == out.len) && reader_done(&in) == is_same);
		}
	}
	buf_release(&out);
}

static void a_number_has_one_encoding(void)
{
	static const uint8_t telling[] = { 0, 1, 2, 0x7f, 0x80, 0x80, 0x81, 0xff, 0xff, 0xff };
	struct buf again = { 0 };
	unsigned accepted = 0;

	for (unsigned round = 0; round < 200000; round++) {
		uint8_t bytes[VARINT_MAX_SIZE + 1];
		size_t len = 1 + check_below(sizeof(bytes));

		for (size_t i = 0; i < len; i++)
			bytes[i] = telling[check_below(sizeof(telling))];

		struct reader in = reader_of(span_of(bytes, len));
		again.len = 0;
		put_varint(&again, get_varint(&in));
		accepted += reader_done(&in);
		CHECK(reader_done(&in) == span_equal(buf_span(&again), span_of(bytes, len)));
	}
	CHECK(accepted > 1000);
	buf_release(&again);
}

static void bounds_are_exact_and_a_failure_lasts(void)
{
	struct reader in = reader_of(span_of("\5\6\7", 3));

	CHECK_INT(get_bounded(&in, 5), 5);
	CHECK_INT(get_bounded(&in, 5), 0);
	CHECK(!get_byte(&in) && in.failed);
	in = reader_of(span_of("abc\0", 4));
	CHECK(!*get_terminated(&in, 2) && in.failed);
	in = reader_of(span_of("\2a\0", 3));
	CHECK(!get_text(&in, 2).len && in.failed);
	in = reader_of(span_of("abc", 3));
	CHECK(!get_span(&in, UINT64_MAX).len && in.failed);
}

static void a_checksum_tells_every_flip_and_cut(void)
{
	struct buf bytes = { 0 };

	buf_add_string(&bytes, "some cached bytes");
	checksum_add(&bytes);
	CHECK(span_equal(checksum_strip(buf_span(&bytes)), span_of_string("some cached bytes")));
	for (size_t bit = 0; bit < 8 * bytes.len; bit++) {
		CHECK(!checksum_strip(span_of(bytes.data, bit / 8)).len);
		bytes.data[bit / 8] ^= (uint8_t)(1U << bit % 8);
		CHECK(!checksum_strip(buf_span(&bytes)).len);
		bytes.data[bit / 8] ^= (uint8_t)(1U << bit % 8);
	}
	buf_release(&bytes);
}

static void people_may_type_upper_case_but_files_may_not_have_it(void)
{
	uint8_t id[2];

	CHECK(hex_parse_all("AB0f", id, 2) && id[0] == 0xab && id[1] == 0x0f);
	CHECK(hex_parse_name("ab0f", id, 2));
	CHECK(!hex_parse_name("AB0f", id, 2));
	CHECK(!hex_parse_name("ab0", id, 2) && !hex_parse_name("ab0f0", id, 2));
	CHECK(!hex_parse_name("abzz", id, 2));
}

int main(void)
{
	RUN(values_round_trip_and_no_beginning_parses);
	RUN(a_number_has_one_encoding);
	RUN(bounds_are_exact_and_a_failure_lasts);
	RUN(a_checksum_tells_every_flip_and_cut);
	RUN(people_may_type_upper_case_but_files_may_not_have_it);
	return check_done();
}
