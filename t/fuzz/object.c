/* Lists and manifests, alone and as trees; and pack indexes. */
#include "object/content.h"
#include "object/manifest.h"
#include "stored.h"

#define MOST_PARTS 8

static struct error err;

static void one_list(struct span bytes)
{
	struct buf again = { 0 };
	struct piece piece;
	struct list list;

	if (!list_parse(&list, bytes))
		return;
	put_refs(&again, list.refs);
	while (list_next(&list, &piece))
		put_varint(&again, piece.size << 1 | !piece.ref.type);
	require_same(&again, bytes);
}

static void require_safe_names(const struct manifest *manifest)
{
	const struct entry *at = manifest->entries.at;

	for (size_t i = 0; i < manifest->entries.len; i++)
		REQUIRE(is_entry_name(at[i].name) && manifest_find(manifest, at[i].name) == &at[i]);
}

static void one_manifest(struct span bytes)
{
	const struct ref ref = { .type = OBJECT_MANIFEST };
	struct manifest manifest = { 0 };
	struct buf again = { 0 };
	struct refs refs;

	if (!manifest_parse(&manifest, &ref, bytes, &err)) {
		require_safe_names(&manifest);
		REQUIRE(!object_refs(&ref, bytes, &refs, &err));
		put_refs(&again, refs);
		buf_add_byte(&again, 0);
		for (size_t i = 0; i < manifest.entries.len; i++)
			put_entry(&again, &manifest.entries.at[i]);
		require_same(&again, bytes);
	}
	manifest_release(&manifest);
}

/*
 * The input is objects, each a count, for each ref the number of the object that it names, and
 * `bytes`. Unlike real ones, they may name each other in a circle.
 */
static void open_tree(struct objects *objects, uint8_t type, struct span bytes)
{
	struct reader in = reader_of(bytes);
	struct buf object = { 0 };

	REQUIRE(!objects_open(objects, &toy()->bucket, &err));
	for (uint8_t number = 0; number < MOST_PARTS && in.left; number++) {
		struct span named = get_bytes(&in), body = get_bytes(&in);

		object.len = 0;
		put_varint(&object, named.len);
		for (size_t i = 0; i < named.len; i++)
			buf_add(&object, &(struct ref){ type, { { named.data[i] % MOST_PARTS } } },
				sizeof(struct ref));
		buf_add(&object, body.data, body.len);
		REQUIRE(!objects_remember(objects, &(struct id){ { number } }, buf_span(&object),
					  &err));
	}
	buf_release(&object);
}

static void tree_of_lists(struct span bytes)
{
	struct objects objects;
	struct object_reader reader = { .objects = &objects };
	struct piece top = { { .type = OBJECT_LIST }, SIZE_UNKNOWN };
	struct buf content = { 0 };

	open_tree(&objects, OBJECT_LIST, bytes);
	if (!content_load(&reader, &top, 4 * KIB, &content, &err))
		REQUIRE(!content_measure(&reader, &top, &err) && top.size == content.len);
	buf_release(&content);
	object_reader_release(&reader);
	objects_close(&objects);
}

static void tree_of_manifests(struct span bytes)
{
	const struct ref top = { .type = OBJECT_MANIFEST };
	struct objects objects;
	struct object_reader reader = { .objects = &objects };
	struct manifest whole = { 0 }, part = { 0 };

	open_tree(&objects, OBJECT_MANIFEST, bytes);
	manifest_load_around(&part, &reader, &top, "m", &err);
	if (!manifest_load(&whole, &reader, &top, &err))
		require_safe_names(&whole);
	for (size_t i = 0; i < whole.entries.len; i++) {
		const char *name = whole.entries.at[i].name;

		REQUIRE(!manifest_load_around(&part, &reader, &top, name, &err) &&
			manifest_find(&part, name));
	}
	manifest_release(&whole);
	manifest_release(&part);
	object_reader_release(&reader);
	objects_close(&objects);
}

static void one_index(struct span bytes)
{
	struct pack_index index = { 0 };
	struct run_builder builder = { 0 };
	struct buf made = { 0 };
	struct location location;
	struct run run;
	uint32_t pack;

	if (!pack_index_parse(&index, bytes, &err)) {
		run_builder_add_pack(&builder, &index);
		REQUIRE(!run_builder_finish(&builder, &made, &err) &&
			run_parse(&run, buf_span(&made)));
		for (size_t i = 0; i < index.objects.len; i++) {
			const struct id *id = &index.objects.at[i].ref.id;

			REQUIRE(run_get(&run, run_seek(&run, id), id, &pack, &location));
			REQUIRE(location.block_size <= BLOCK_MAX_SIZE &&
				location.frame_offset < BLOCK_MAX_PLAIN);
		}
	}
	pack_index_release(&index);
	buf_release(&made);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static decoder *const decoders[] = { one_list, one_manifest, tree_of_lists,
					     tree_of_manifests, one_index };

	return fuzz_one_of(decoders, COUNT_OF(decoders), data, size);
}
