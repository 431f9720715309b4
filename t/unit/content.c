#include "../helper/toy-bucket.h"
#include "world.h"

typedef ARRAY_OF(uint64_t) offsets;

/* Noise, runs of zeros and runs of one other byte, of lengths on both sides of every threshold. */
static void make_mixture(struct buf *out, size_t len)
{
	out->len = 0;
	while (out->len < len) {
		size_t part = smaller(1 + check_below(3 * MIB >> check_below(14)), len - out->len);
		uint8_t *room = buf_room(out, part);
		size_t kind = check_below(5);

		if (kind < 2)
			check_fill(room, part);
		else
			memset(room, kind == 2, part);
		out->len += part;
	}
}

/* The ends of the pieces, when at most `step` more bytes arrive at a time. */
static void cut(offsets *ends, const struct key *key, struct span bytes, size_t step)
{
	struct chunker *chunker;
	bool was_hole = false;

	MUST(chunker_create(&chunker, key, ERR));

	struct cutter cutter = { .chunker = chunker };
	ends->len = 0;
	for (size_t arrived = 0; arrived < bytes.len;) {
		arrived = smaller(arrived + 1 + check_below(step), bytes.len);
		while (cutter_next(&cutter,
				   span_of(bytes.data + cutter.offset, arrived - cutter.offset),
				   arrived == bytes.len)) {
			ends->len -= was_hole && cutter.in_hole;
			was_hole = cutter.in_hole;
			MUST(array_push(ends, cutter.offset, ERR));
		}
	}
	guarded_free(chunker);
}

static bool same_offsets(const offsets *a, const offsets *b)
{
	return span_equal(span_of(a->at, a->len * sizeof(*a->at)),
			  span_of(b->at, b->len * sizeof(*b->at)));
}

static void cuts_depend_on_the_key_and_not_on_how_bytes_arrive(void)
{
	const struct key *key = &toy()->bucket.keys->chunking, other = toy_key(9);
	offsets whole = { 0 }, parts = { 0 };
	struct buf bytes = { 0 };

	for (unsigned round = 0; round < check_rounds(6, 200); round++) {
		make_mixture(&bytes, 4 * MIB);
		cut(&whole, key, buf_span(&bytes), SIZE_MAX / 2);
		CHECK(whole.len && whole.at[whole.len - 1] == bytes.len);
		cut(&parts, key, buf_span(&bytes), (size_t)1000 << check_below(10));
		CHECK(same_offsets(&whole, &parts));
	}
	check_fill(bytes.data, bytes.len);
	cut(&whole, key, buf_span(&bytes), MIB);
	cut(&parts, &other, buf_span(&bytes), MIB);
	CHECK(!same_offsets(&whole, &parts));
	CHECK(whole.len > bytes.len / (96 * KIB) && whole.len < bytes.len / (48 * KIB));
	array_release(&whole);
	array_release(&parts);
	buf_release(&bytes);
}

/* Counts the new pieces. Ends after the edit are compared as they were before it. */
static size_t count_moved(const offsets *before, const offsets *after, size_t edit)
{
	size_t moved = 0, at = 0;

	for (size_t i = 0; i < after->len; i++) {
		uint64_t end = after->at[i] - (after->at[i] > edit);

		while (at < before->len && before->at[at] < end)
			at++;
		moved += at == before->len || before->at[at] != end;
	}
	return moved;
}

static void an_inserted_byte_moves_only_cuts_near_it(void)
{
	const struct key *key = &toy()->bucket.keys->chunking;
	offsets before = { 0 }, after = { 0 };
	static uint8_t bytes[4 * MIB + 1];
	size_t moved = 0;

	check_fill(bytes, sizeof(bytes));
	for (unsigned round = 0; round < 20; round++) {
		size_t edit = check_below(3 * MIB);

		cut(&before, key, span_of(bytes, sizeof(bytes) - 1), MIB);
		memmove(bytes + edit + 1, bytes + edit, sizeof(bytes) - 1 - edit);
		cut(&after, key, span_of(bytes, sizeof(bytes)), MIB);
		moved += count_moved(&before, &after, edit);
	}
	CHECK(moved <= 10);
	array_release(&before);
	array_release(&after);
}

struct memory_source {
	struct source source;
	struct span rest;
};

static int read_memory(struct source *source, uint8_t *out, size_t len, size_t *got,
		       struct error *err)
{
	struct span *rest = &((struct memory_source *)source)->rest;

	(void)err;
	*got = smaller(rest->len, len);
	memcpy(out, rest->data, *got);
	*rest = span_of(rest->data + *got, rest->len - *got);
	return 0;
}

/* As a file system does, it knows only of whole blocks of zeros. */
static uint64_t skip_zeros(struct source *source)
{
	struct span *rest = &((struct memory_source *)source)->rest;
	size_t len = count_zeros(*rest) / 4096 * 4096;

	*rest = span_of(rest->data + len, rest->len - len);
	return len;
}

struct comparing_sink {
	struct sink sink;
	struct span rest;
};

static int compare(struct sink *sink, struct span bytes, struct error *err)
{
	struct span *rest = &((struct comparing_sink *)sink)->rest;

	if (!span_equal(bytes, span_of(rest->data, smaller(bytes.len, rest->len))))
		return fail(err, ERROR_FAILED, "wrong bytes");
	*rest = span_of(rest->data + bytes.len, rest->len - bytes.len);
	return 0;
}

static void check_ways_of_storing(struct member *a, struct span bytes)
{
	static const char *const threads[] = { "1", "3", "8" };
	struct piece put, streamed;

	MUST(content_put(a->writer, 0, bytes, &put, ERR));
	CHECK_INT(put.size, bytes.len);
	for (size_t i = 0; i < COUNT_OF(threads); i++) {
		struct memory_source from = { { read_memory, i % 2 ? NULL : skip_zeros }, bytes };
		struct comparing_sink to = { { compare, NULL }, bytes };

		setenv("ARK_THREADS", threads[i], 1);
		MUST(content_store(a->writer, &from.source, 0, NULL, &streamed, ERR));
		CHECK(id_equal(&put.ref.id, &streamed.ref.id) && put.size == streamed.size);
		member_flush(a);
		CHECK_OK(content_stream(&a->shelf.reader, &streamed, &to.sink, NULL, ERR), ERR);
		CHECK_INT(to.rest.len, 0);
	}
}

static void threads_and_holes_change_no_id(void)
{
	static const size_t sizes[] = { 1, 4096, 32 * KIB + 1, 2 * MIB, 4 * MIB + 1, 12 * MIB };
	struct member *a = world_begin(NULL);
	struct buf bytes = { 0 };

	check_ways_of_storing(a, span_of("", 0));
	for (unsigned round = 0; round < check_rounds(6, 120); round++) {
		make_mixture(&bytes, sizes[round % COUNT_OF(sizes)]);
		check_ways_of_storing(a, buf_span(&bytes));
	}
	memset(bytes.data + MIB, 0, 5 * MIB);
	memset(bytes.data + 7 * MIB, 0, 5 * MIB);
	check_ways_of_storing(a, buf_span(&bytes));
	memset(bytes.data, 0, bytes.len);
	check_ways_of_storing(a, buf_span(&bytes));
	buf_release(&bytes);
}

static void damage_leaves_a_true_beginning(void)
{
	struct member *a = world_begin(NULL);
	static uint8_t bytes[10 * MIB];
	struct comparing_sink to = { { compare, NULL }, span_of(bytes, sizeof(bytes)) };
	struct piece content;

	check_fill(bytes, sizeof(bytes));
	MUST(content_put(a->writer, 0, to.rest, &content, ERR));
	member_flush(a);
	MUST(-run_shell("dd if=/dev/zero of=\"$(ls -S " REPOSITORY
			"/buckets/*/packs/* | head -n 1)\" "
			"bs=1024 seek=7000 count=1 conv=notrunc 2>/dev/null"));
	REFUSED(content_stream(&a->shelf.reader, &content, &to.sink, NULL, ERR), ERROR_DAMAGED);
	CHECK(to.rest.len >= 3 * MIB && to.rest.len < sizeof(bytes));
}

static void store_list_of(struct member *a, const struct piece *pieces, size_t count)
{
	struct list_builder builder = { .writer = a->writer };
	struct piece whole;

	for (size_t i = 0; i < count; i++)
		MUST(list_builder_add(&builder, 0, pieces[i], ERR));
	MUST(list_builder_finish(&builder, 0, &whole, ERR));
	CHECK_INT(whole.size, count);
	list_builder_release(&builder);
	member_flush(a);
}

static void one_edit_of_a_long_list_stores_few_lists(void)
{
	static struct piece pieces[60000];
	struct member *a = world_begin(NULL);
	const size_t edits = 10;

	for (size_t i = 0; i < COUNT_OF(pieces); i++) {
		pieces[i] = (struct piece){ { .type = OBJECT_BLOB }, 1 };
		check_fill(&pieces[i].ref.id, ID_SIZE);
	}
	store_list_of(a, pieces, COUNT_OF(pieces));

	size_t first = count_packed(a, OBJECT_LIST);
	for (size_t count = COUNT_OF(pieces); count-- > COUNT_OF(pieces) - edits;) {
		size_t at = check_below(count);

		memmove(&pieces[at], &pieces[at + 1], (count - at) * sizeof(*pieces));
		store_list_of(a, pieces, count);
	}
	CHECK(first > 500);
	CHECK(count_packed(a, OBJECT_LIST) - first <= 7 * edits);
}

int main(void)
{
	RUN(cuts_depend_on_the_key_and_not_on_how_bytes_arrive);
	RUN(an_inserted_byte_moves_only_cuts_near_it);
	RUN(threads_and_holes_change_no_id);
	RUN(damage_leaves_a_true_beginning);
	RUN(one_edit_of_a_long_list_stores_few_lists);
	return world_done();
}
