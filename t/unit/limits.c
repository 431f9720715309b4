/* The limits that Documentation/format.md states, tried with little memory and time to spend. */
#include "../helper/toy-bucket.h"
#include "object/loose.h"
#include "object/manifest.h"
#include "record/publish.h"
#include "snapshot/tree.h"
#include "world.h"

#include <errno.h>
#include <sodium.h>
#include <sys/resource.h>

static char *repeated(size_t len)
{
	static char text[8 * KIB];

	memset(text, 'x', len);
	text[len] = '\0';
	return text;
}

/* Takes the buffer. */
static struct ref put_crafted(struct member *a, enum object_type type, struct buf *bytes)
{
	struct ref ref = put_object(a, type, buf_span(bytes));

	buf_release(bytes);
	return ref;
}

/* A Zstandard frame of `count` runs, each of 128 KiB, in a block that claims `claimed` bytes. */
static void seal_bomb(struct buf *block, size_t count, uint32_t claimed)
{
	struct buf frame = { 0 };

	buf_add(&frame, "\x28\xb5\x2f\xfd\x00\x38", 6);
	while (count--)
		buf_add(&frame, count ? "\2\0\x10x" : "\3\0\x10x", 4);
	toy_seal(block, CODEC_ZSTD, claimed, buf_span(&frame));
	buf_release(&frame);
}

static void a_block_expands_to_17_mebibytes_at_most(void)
{
	static const struct {
		size_t runs, claimed;
		bool opens;
	} cases[] = { { 136, 17 * MIB, true },
		      { 137, 17 * MIB + 128 * KIB, false },
		      { 24576, 3072 * MIB, false },
		      { 800000, 17 * MIB, false } };
	struct opener opener = { .keys = toy()->bucket.keys };
	struct buf block = { 0 };
	struct span plain;

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		seal_bomb(&block, cases[i].runs, (uint32_t)cases[i].claimed);
		if (cases[i].opens)
			CHECK_OK(block_open(&opener, &block, &plain, ERR), ERR);
		else
			REFUSED(block_open(&opener, &block, &plain, ERR), ERROR_DAMAGED);
	}
	buf_release(&block);
	opener_release(&opener);
}

static void an_object_has_16_mebibytes_at_most(void)
{
	struct member *a = world_begin(NULL);
	struct buf bytes = { 0 };
	struct span read;
	struct ref ref;

	randombytes_buf(buf_room(&bytes, OBJECT_MAX_SIZE + 1), OBJECT_MAX_SIZE + 1);
	REFUSED(writer_put(a->writer, 0, OBJECT_BLOB, span_of(bytes.data, OBJECT_MAX_SIZE + 1),
			   &ref, ERR),
		ERROR_FAILED);
	put_object(a, OBJECT_BLOB, span_of(bytes.data, 200 * KIB));
	ref = put_object(a, OBJECT_BLOB, span_of(bytes.data, OBJECT_MAX_SIZE));
	member_flush(a);
	CHECK(!object_read(&a->shelf.reader, &ref, &read, ERR) && read.len == OBJECT_MAX_SIZE);
	buf_release(&bytes);
}

static void grow_sparsely(struct store_name name)
{
	MUST(folder_make_parent(AT_FDCWD, stored(name).text, 0700, false, ERR));
	put_text_file(stored(name).text, "");
	MUST(truncate(stored(name).text, (off_t)1 << 33));
}

static void huge_files_in_the_store_are_not_read_whole(void)
{
	struct member *a = world_begin(NULL);
	const struct ref ref = { .type = OBJECT_BLOB };
	struct span read;

	grow_sparsely(loose_file(&a->shelf.bucket, &ref.id));
	grow_sparsely(pack_file(&a->shelf.bucket, &(struct pack_name){ 0 }));
	grow_sparsely(owner_file_name(&world.owner->id));
	grow_sparsely(bucket_file(&a->shelf.bucket, "name"));
	for (uint8_t i = 0; i < 5; i++)
		grow_sparsely(event_file_name(&(struct event_id){ { i } }));
	member_reopen(a);
	CHECK_INT(a->repository.ledger.unreadable, 5);
	REFUSED(object_read(&a->shelf.reader, &ref, &read, ERR), ERROR_DAMAGED);
}

/* A list that holds a piece `count` times. */
static struct piece list_of(struct member *a, struct piece piece, size_t count)
{
	struct buf bytes = { 0 };

	put_varint(&bytes, count);
	for (size_t i = 0; i < count; i++)
		buf_add(&bytes, &piece.ref, sizeof(piece.ref));
	for (size_t i = 0; i < count; i++)
		put_varint(&bytes, piece.size << 1);
	return (struct piece){ put_crafted(a, OBJECT_LIST, &bytes), piece.size * count };
}

static int load(struct member *a, struct piece content)
{
	struct buf bytes = { 0 };

	member_flush(a);

	int result = content_load(&a->shelf.reader, &content, 10 * KIB, &bytes, ERR);
	buf_release(&bytes);
	return result;
}

static void lists_nest_32_deep_at_most(void)
{
	struct member *a = world_begin(NULL);
	struct piece piece = { put_object(a, OBJECT_BLOB, span_of("x", 1)), 1 };

	for (size_t depth = 0; depth < LIST_MAX_DEPTH; depth++)
		piece = list_of(a, piece, 1);
	CHECK_OK(load(a, piece), ERR);
	REFUSED(load(a, list_of(a, piece, 1)), ERROR_DAMAGED);
}

static void a_few_lists_that_stand_for_exabytes_stop_at_the_limit(void)
{
	struct member *a = world_begin(NULL);
	struct piece piece = { put_object(a, OBJECT_BLOB, span_of("x", 1)), 1 };

	for (size_t depth = 0; depth < 31; depth++)
		piece = list_of(a, piece, 4);
	CHECK(load(a, piece) && ERR->number == EFBIG);
	REFUSED(load(a, list_of(a, piece, 2)), ERROR_DAMAGED);
	REFUSED(load(a, (struct piece){ piece.ref, 5 }), ERROR_DAMAGED);

	/* Empty blobs would make work that no limit on bytes ends. */
	piece = (struct piece){ put_object(a, OBJECT_BLOB, span_of("", 0)), 1 };
	REFUSED(load(a, list_of(a, list_of(a, piece, 1000), 1000)), ERROR_DAMAGED);
}

static struct ref leaf_of(struct member *a, const char *name, const char *target,
			  struct span attributes)
{
	struct buf bytes = { 0 };

	buf_add(&bytes, "\0\0", 2);
	if (name)
		put_entry(&bytes, &(struct entry){ .name = name,
						   .type = ENTRY_SYMLINK,
						   .target = target,
						   .attributes = attributes });
	return put_crafted(a, OBJECT_MANIFEST, &bytes);
}

static struct ref level_of(struct member *a, struct ref part, uint8_t level, size_t count)
{
	struct buf bytes = { 0 };

	put_varint(&bytes, count);
	for (size_t i = 0; i < count; i++)
		buf_add(&bytes, &part, sizeof(part));
	buf_add_byte(&bytes, level);
	for (size_t i = 0; i < count; i++)
		put_terminated(&bytes, "x");
	return put_crafted(a, OBJECT_MANIFEST, &bytes);
}

static bool loads(struct member *a, struct ref ref)
{
	struct manifest manifest = { 0 };

	member_flush(a);

	bool failed = manifest_load(&manifest, &a->shelf.reader, &ref, ERR);
	CHECK(!failed || ERR->kind == ERROR_DAMAGED);
	manifest_release(&manifest);
	return !failed;
}

static void manifests_have_8_levels_at_most_and_no_part_twice(void)
{
	struct member *a = world_begin(NULL);
	const struct span none = span_of("", 0);
	struct ref thin = leaf_of(a, "x", "y", none), wide = thin,
		   hollow = leaf_of(a, NULL, NULL, none);

	CHECK(!loads(a, level_of(a, thin, 2, 1)));
	CHECK(!loads(a, level_of(a, leaf_of(a, "not x", "y", none), 1, 1)));
	for (uint8_t level = 1; level <= MANIFEST_MAX_LEVEL; level++) {
		thin = level_of(a, thin, level, 1);
		wide = level_of(a, wide, level, 1000);
		hollow = level_of(a, hollow, level, 1000);
	}
	CHECK(loads(a, thin));
	CHECK(!loads(a, level_of(a, thin, MANIFEST_MAX_LEVEL + 1, 1)));
	CHECK(!loads(a, wide) && !loads(a, hollow));
}

static int pass_by(void *context, const char *path, const struct entry *old,
		   const struct entry *new, struct error *err)
{
	(void)context, (void)path, (void)old, (void)new, (void)err;
	return 0;
}

static void folders_nest_1024_deep_at_most(void)
{
	struct member *a = world_begin(NULL);
	struct entry folders[TREE_MAX_DEPTH + 2]; /* each holds the one before it */

	for (size_t i = 0; i < COUNT_OF(folders); i++) {
		folders[i] = (struct entry){ .name = "x", .type = ENTRY_FOLDER };
		MUST(manifest_store(a->writer, 0, &folders[i - !!i], !!i, &folders[i], ERR));
	}
	member_flush(a);
	CHECK_OK(
		tree_diff(&a->shelf.reader, "", NULL, &folders[TREE_MAX_DEPTH], pass_by, NULL, ERR),
		ERR);
	REFUSED(tree_diff(&a->shelf.reader, "", NULL, &folders[TREE_MAX_DEPTH + 1], pass_by, NULL,
			  ERR),
		ERROR_DAMAGED);
}

static void names_targets_and_attributes_end_at_their_limits(void)
{
	struct member *a = world_begin(NULL);
	const struct span none = span_of("", 0);
	static uint8_t value[ENTRY_MAX_ATTRIBUTES];

	for (size_t over = 0; over < 2; over++) {
		struct buf named = { 0 }, large = { 0 };

		put_attribute(&named, repeated(255 + over), none);
		put_attribute(&large, "x", span_of(value, sizeof(value) - 5 + over));
		CHECK(loads(a, leaf_of(a, repeated(ENTRY_MAX_NAME + over), "y", none)) == !over);
		CHECK(loads(a, leaf_of(a, "x", repeated(ENTRY_MAX_TARGET + over), none)) == !over);
		CHECK(loads(a, leaf_of(a, "x", "y", buf_span(&named))) == !over);
		CHECK(loads(a, leaf_of(a, "x", "y", buf_span(&large))) == !over);
		buf_release(&named);
		buf_release(&large);
	}
}

static bool is_bucket(struct member *a, const char *path)
{
	struct bucket bucket;
	bool failed = bucket_open(&bucket, &a->repository, path, ERR);

	CHECK(!failed || ERR->kind == ERROR_USAGE);
	bucket_close(&bucket);
	return !failed;
}

static void subjects_buckets_and_costs_end_at_their_limits(void)
{
	struct member *a = world_begin(NULL);
	struct record record = { .kind = RECORD_USE, .subject = repeated(RECORD_MAX_SUBJECT) };

	CHECK_OK(records_publish(a->writer, &record, 1, ERR), ERR);
	record.subject = repeated(RECORD_MAX_SUBJECT + 1);
	REFUSED(records_publish(a->writer, &record, 1, ERR), ERROR_USAGE);

	char *path = repeated(BUCKET_MAX_PATH - 1);
	for (size_t i = BUCKET_MAX_NAME; i < BUCKET_MAX_PATH - 1; i += BUCKET_MAX_NAME + 1)
		path[i] = '/';
	CHECK(is_bucket(a, path));
	CHECK(!is_bucket(a, repeated(BUCKET_MAX_NAME + 1)) && !is_bucket(a, "1/2/3/4/5/6/7/8/9"));
	CHECK(cost_is_allowed((struct cost){ 4096, 64 }));
	CHECK(!cost_is_allowed((struct cost){ 4097, 3 }) &&
	      !cost_is_allowed((struct cost){ 64, 65 }));
}

int main(void)
{
	/* A sanitizer reserves terabytes, and is many times slower. */
	bool is_sanitized = getenv("ARK_TEST_SANITIZED") != NULL;
	rlim_t seconds = is_sanitized ? 120 : 10;

	MUST(setrlimit(RLIMIT_CPU, &(struct rlimit){ seconds, seconds }));
	if (!is_sanitized)
		MUST(setrlimit(RLIMIT_AS, &(struct rlimit){ 256 * MIB, 256 * MIB }));
	RUN(a_block_expands_to_17_mebibytes_at_most);
	RUN(an_object_has_16_mebibytes_at_most);
	RUN(huge_files_in_the_store_are_not_read_whole);
	RUN(lists_nest_32_deep_at_most);
	RUN(a_few_lists_that_stand_for_exabytes_stop_at_the_limit);
	RUN(manifests_have_8_levels_at_most_and_no_part_twice);
	RUN(folders_nest_1024_deep_at_most);
	RUN(names_targets_and_attributes_end_at_their_limits);
	RUN(subjects_buckets_and_costs_end_at_their_limits);
	return world_done();
}
