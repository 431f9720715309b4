#include "object/loose.h"
#include "world.h"

#define MOST_BLOBS 4000

static struct ref refs[MOST_BLOBS];
static size_t blob_count;

static struct member *begin(const char *threshold)
{
	blob_count = 0;
	return world_begin(threshold);
}

/* One write. */
static void add_blobs(struct member *member, size_t count, size_t len)
{
	static uint8_t bytes[200 * KIB];

	while (count--) {
		check_fill(bytes, len);
		refs[blob_count++] = put_object(member, OBJECT_BLOB, span_of(bytes, len));
	}
	member_flush(member);
}

/* In a new process. What comes back is checked against its address here too. */
static size_t count_readable(struct member *member)
{
	size_t count = 0;
	struct span bytes;

	member_reopen(member);
	for (size_t i = 0; i < blob_count; i++) {
		if (object_read(&member->shelf.reader, &refs[i], &bytes, ERR)) {
			CHECK_INT(ERR->kind, ERROR_DAMAGED);
			continue;
		}
		struct ref found = ref_of(member->shelf.bucket.keys, OBJECT_BLOB, bytes);
		count += CHECK(id_equal(&found.id, &refs[i].id));
	}
	return count;
}

static size_t count_present(struct member *member)
{
	enum presence presence;
	size_t count = 0;

	member_reopen(member);
	for (size_t i = 0; i < blob_count; i++) {
		MUST(objects_has(&member->shelf.objects, &refs[i].id, &presence, ERR));
		count += presence != PRESENCE_NONE;
	}
	return count;
}

static struct store_name pack_of(struct member *member, size_t blob)
{
	struct location location;
	bool found;

	member_reopen(member);
	MUST(objects_locate(&member->shelf.objects, &refs[blob].id, 0, &found, &location, ERR));
	CHECK(found);
	return stored(pack_file(&member->shelf.bucket, &location.pack));
}

static void forget_cache(void)
{
	MUST(remove_tree(AT_FDCWD, "a/cache", ERR));
}

static void small_writes_are_loose_and_large_ones_packed(void)
{
	struct member *a = begin("100 KiB");

	add_blobs(a, 3, 100);
	CHECK_INT(count_packed(a, OBJECT_BLOB), 0);
	add_blobs(a, 30, 100);
	CHECK_INT(count_packed(a, OBJECT_BLOB), 30);
	CHECK_INT(count_readable(a), 33);
}

static void what_is_stored_is_not_stored_again(void)
{
	static const char *const thresholds[] = { "0", "never" };

	for (size_t i = 0; i < COUNT_OF(thresholds); i++) {
		struct member *a = begin(thresholds[i]), *b = world_join("b", NULL);

		put_object(a, OBJECT_BLOB, span_of_string("same"));
		member_flush(a);
		put_object(b, OBJECT_BLOB, span_of_string("same"));
		CHECK(!writer_has_news(b->writer));
		put_object(b, OBJECT_SECRET, span_of_string("same"));
		CHECK(writer_has_news(b->writer));
	}
}

static void a_loose_file_under_another_name_is_not_believed(void)
{
	struct member *a = begin("never");

	add_blobs(a, 2, 100);
	MUST(rename(stored(loose_file(&a->shelf.bucket, &refs[0].id)).text,
		    stored(loose_file(&a->shelf.bucket, &refs[1].id)).text));
	CHECK_INT(count_readable(a), 0);
	MUST(-run_shell("for f in " REPOSITORY "/buckets/*/objects/*/*; do "
			"mv \"$f\" \"${f%/*}/$(echo \"${f##*/}\" | tr a-f A-F)\"; done"));
	CHECK_INT(count_present(a), 0);
}

static void runs_stay_few_and_find_everything(void)
{
	struct member *a = begin(NULL);

	for (unsigned round = 0; round < 60; round++) {
		add_blobs(a, 1 + check_below(40), 16);
		CHECK_INT(count_present(a), blob_count);
		CHECK((size_t)1 << a->shelf.objects.index.runs.len <= 4 * blob_count);
	}
	CHECK(!run_shell("test \"$(ls a/cache/*/index | wc -l)\" -le 11"));
	CHECK_INT(count_readable(a), blob_count);
}

static int damage_run(void *context, int folder, const char *name, struct error *err)
{
	struct buf bytes = { 0 };

	(void)context;
	MUST(file_load(folder, name, MIB, &bytes, err));
	bytes.data[check_below(bytes.len)] ^= (uint8_t)(1 + check_below(255));
	bytes.len -= check_below(5) ? 0 : check_below(bytes.len + 1);
	MUST(file_publish(folder, name, buf_span(&bytes), 0600, 0, err));
	buf_release(&bytes);
	return 0;
}

static void a_damaged_run_costs_only_time(void)
{
	struct member *a = begin(NULL);

	for (unsigned round = 0; round < check_rounds(30, 120); round++) {
		add_blobs(a, 5, 16);
		count_present(a);
		MUST(folder_each(a->profile.dir, bucket_cache_file(&a->shelf.bucket, "index").text,
				 damage_run, NULL, ERR));
		CHECK_INT(count_readable(a), blob_count);
	}
}

static void the_cache_is_not_believed_about_a_pack_that_is_gone(void)
{
	struct member *a = begin(NULL);

	add_blobs(a, 10, 16);
	add_blobs(a, 10, 16);

	struct store_name pack = pack_of(a, 0);
	uint64_t token = a->shelf.objects.doubt.token;
	MUST(unlink(pack.text));
	CHECK_INT(count_present(a), 10);
	CHECK(a->shelf.objects.doubt.token != token);
}

/* Blobs so large that each has a block to itself. */
static void one_flip_costs_at_most_one_block(void)
{
	struct member *a = begin(NULL);
	struct buf whole = { 0 };

	add_blobs(a, 4, 200 * KIB);

	struct store_name pack = pack_of(a, 0);
	get_file(pack.text, &whole);

	size_t index = whole.len - PACK_TRAILER_SIZE -
		       load_u32(whole.data + whole.len - PACK_TRAILER_SIZE);
	for (unsigned round = 0; round < check_rounds(24, 300); round++) {
		const size_t places[] = { check_below(BLOCK_HEADER_SIZE), check_below(index),
					  index + check_below(whole.len - index),
					  whole.len - 1 - check_below(PACK_TRAILER_SIZE) };

		put_file(pack.text, buf_span(&whole));
		flip_bit(pack.text, places[round % 4]);
		forget_cache();
		CHECK_INT(count_readable(a), places[round % 4] < index ? 3 : 4);
	}
	for (size_t blocks = 0; blocks <= 4; blocks++) {
		put_file(pack.text, span_of(whole.data, index / 4 * blocks + check_below(200)));
		forget_cache();
		CHECK_INT(count_readable(a), blocks);
		CHECK_INT(count_present(a), blocks);
	}
	/* It was only on its way here. */
	put_file(pack.text, span_of(whole.data, index / 2));
	CHECK_INT(count_present(a), 2);
	put_file(pack.text, buf_span(&whole));
	CHECK_INT(count_present(a), 4);
	buf_release(&whole);
}

static void an_index_counts_only_under_its_own_name(void)
{
	struct member *a = begin(NULL);
	const struct pack_name other = { { 1 } };
	struct pack_index index = { 0 };

	add_blobs(a, 3, 16);

	struct store_name pack = pack_of(a, 0);
	struct opener opener = { .keys = a->shelf.bucket.keys };
	MUST(rename(pack.text, stored(pack_file(&a->shelf.bucket, &other)).text));
	MUST(pack_index_load(&index, &a->shelf.bucket, &opener, &other, ERR));
	CHECK(index.is_salvaged && index.objects.len == 3);
	pack_index_release(&index);
	opener_release(&opener);
}

static void a_doubted_object_is_stored_again_and_the_good_copy_read(void)
{
	struct member *a = begin(NULL);

	refs[blob_count++] = put_object(a, OBJECT_BLOB, span_of_string("precious"));
	member_flush(a);
	flip_bit(pack_of(a, 0).text, 100);
	CHECK_INT(count_readable(a), 0);
	MUST(doubt_save(&a->shelf.bucket, &refs[0].id, 1, ERR));
	member_reopen(a);
	put_object(a, OBJECT_BLOB, span_of_string("precious"));
	member_flush(a);
	CHECK_INT(count_readable(a), 1);
}

int main(void)
{
	RUN(small_writes_are_loose_and_large_ones_packed);
	RUN(what_is_stored_is_not_stored_again);
	RUN(a_loose_file_under_another_name_is_not_believed);
	RUN(runs_stay_few_and_find_everything);
	RUN(a_damaged_run_costs_only_time);
	RUN(the_cache_is_not_believed_about_a_pack_that_is_gone);
	RUN(one_flip_costs_at_most_one_block);
	RUN(an_index_counts_only_under_its_own_name);
	RUN(a_doubted_object_is_stored_again_and_the_good_copy_read);
	return world_done();
}
