#include "access/bucket-names.h"

#include "base/hex.h"
#include "base/path.h"
#include "crypto/padding.h"

#include <string.h>

#define NAME_FILE_MAX KIB

/* A name file: the parent's id, an epoch, and the wrapped name. */
struct name_file {
	struct bucket_id id, parent;
	uint8_t epoch[EPOCH_ID_SIZE];
	struct span wrapped;
	bool is_claimed;
};

struct search {
	struct bucket_list *list;
	ARRAY_OF(struct name_file) files;
	struct arena arena;
};

static struct store_name file_of(const struct bucket_id *id)
{
	return store_name(BUCKET_FOLDER "/%s/" BUCKET_NAME_FILE,
			  hex_of(id->bytes, SCOPE_ID_SIZE).text);
}

static const struct bucket_id *id_of(const struct keyring *keyring)
{
	return &keyring->lineage[keyring->depth];
}

static bool derive_name_key(struct key *out, const struct keyring *parent, const uint8_t *epoch)
{
	const struct epoch_key *key = keyring_find_epoch(parent, epoch);

	if (key)
		key_derive(out, &key->tree, "ark name key", span_of("", 0));
	return key != NULL;
}

/* A missing or unreadable file comes back empty. */
static int read_name_file(struct name_file *file, struct arena *arena, struct store *store,
			  const struct bucket_id *id, struct error *err)
{
	struct buf bytes = { 0 };
	bool failed = store_get(store, file_of(id).text, 0, NAME_FILE_MAX, &bytes, err) &&
		      !error_is_loss(err);
	const char *copy = arena_copy(arena, buf_span(&bytes));
	struct reader in = reader_of(span_of(copy, copy ? bytes.len : 0));

	*file = (struct name_file){ .id = *id };
	get_copy(&in, &file->parent, SCOPE_ID_SIZE);
	get_copy(&in, file->epoch, EPOCH_ID_SIZE);
	file->wrapped = get_span(&in, in.left);
	buf_release(&bytes);
	if (failed)
		return -1;
	return copy ? 0 : fail_memory(err);
}

static bool open_name(struct buf *name, const struct name_file *file, const struct keyring *parent)
{
	struct error ignored;
	struct key key;
	bool opened = !memcmp(&file->parent, id_of(parent), SCOPE_ID_SIZE) &&
		      derive_name_key(&key, parent, file->epoch) &&
		      !unwrap_padded(name, &key, file->wrapped, span_of(&file->id, SCOPE_ID_SIZE),
				     &ignored);

	wipe(&key, sizeof(key));
	return opened && is_bucket_name(buf_span(name));
}

static int child_keyring(struct keyring **child, const struct keyring *parent, struct span name,
			 struct error *err)
{
	if (keyring_copy(child, parent, err))
		return -1;
	keyring_descend(*child, name);
	return 0;
}

static int write_name(struct repository *repository, const struct keyring *parent,
		      const struct bucket_id *id, struct span name, struct error *err)
{
	const uint8_t *epoch = repository->rights.epoch.id;
	struct buf bytes = { 0 };
	struct key key;

	if (rights_level(&repository->rights, &repository->key.identity->id, parent) <
		    LEVEL_WRITE ||
	    !derive_name_key(&key, parent, epoch))
		return fail(err, ERROR_DENIED, "this machine may not make a bucket in /%s",
			    parent->path);
	buf_add(&bytes, id_of(parent), SCOPE_ID_SIZE);
	buf_add(&bytes, epoch, EPOCH_ID_SIZE);
	wrap_padded(&bytes, &key, name, span_of(id, SCOPE_ID_SIZE));
	wipe(&key, sizeof(key));

	bool failed = buf_check(&bytes, err) ||
		      store_put(repository->store, file_of(id).text, buf_span(&bytes), err) ||
		      store_flush(repository->store, err);
	buf_release(&bytes);
	return failed ? -1 : 0;
}

/* Whoever wrote the name may have died before syncing it. */
static int adopt_name(struct store *store, const struct bucket_id *id, struct error *err)
{
	return store_rely(store, file_of(id).text, err) ? -1 : store_flush(store, err);
}

/* Checks the names from `parent` down along `rest`; *is_whole tells of the last. */
static int walk_names(struct repository *repository, const struct keyring *parent, const char *rest,
		      bool mend, bool *is_whole, struct error *err)
{
	struct span name = path_next(&rest);
	struct keyring *child = NULL;
	struct buf stored = { 0 };
	struct arena arena = { 0 };
	struct name_file file;

	if (!name.len)
		return 0;

	bool failed = child_keyring(&child, parent, name, err) ||
		      read_name_file(&file, &arena, repository->store, id_of(child), err);
	if (!failed)
		*is_whole =
			open_name(&stored, &file, parent) && span_equal(buf_span(&stored), name);
	failed = failed ||
		 (mend && *is_whole && adopt_name(repository->store, id_of(child), err)) ||
		 (mend && !*is_whole && write_name(repository, parent, id_of(child), name, err)) ||
		 walk_names(repository, child, rest, mend, is_whole, err);
	guarded_free(child);
	buf_release(&stored);
	arena_release(&arena);
	return failed ? -1 : 0;
}

static int walk_to(const struct bucket *bucket, bool mend, bool *is_whole, struct error *err)
{
	const struct keyring *top = rights_keyring(&bucket->repository->rights, bucket->path);

	*is_whole = true;
	return walk_names(bucket->repository, top, path_below(bucket->path, top->path), mend,
			  is_whole, err);
}

int bucket_name_is_whole(const struct bucket *bucket, bool *is_whole, struct error *err)
{
	return walk_to(bucket, false, is_whole, err);
}

int bucket_exists(const struct bucket *bucket, bool *exists, struct error *err)
{
	*exists = true;
	if (path_below(bucket_of_machine(bucket->repository), bucket->path))
		return 0;
	return bucket_name_is_whole(bucket, exists, err);
}

int bucket_create(struct repository *repository, const char *path, struct error *err)
{
	struct bucket bucket;
	bool was_whole;
	bool failed = bucket_open(&bucket, repository, path, err) ||
		      walk_to(&bucket, true, &was_whole, err);

	bucket_close(&bucket);
	return failed ? -1 : 0;
}

static int load_name_files(struct search *search, struct store *store, struct error *err)
{
	struct listing folders = { 0 };
	bool failed = store_list(store, BUCKET_FOLDER, &folders, err);

	for (size_t i = 0; i < folders.names.len && !failed; i++) {
		struct name_file file;
		struct bucket_id id;

		if (hex_parse_name(folders.names.at[i], id.bytes, SCOPE_ID_SIZE))
			failed = read_name_file(&file, &search->arena, store, &id, err) ||
				 array_push(&search->files, file, err);
	}
	listing_release(&folders);
	return failed ? -1 : 0;
}

static int list_subtree(struct search *search, const struct keyring *top, const char *own,
			struct error *err);

static int list_child(struct search *search, const struct keyring *parent, struct span name,
		      const char *own, struct error *err)
{
	struct keyring *child = NULL;
	bool failed =
		child_keyring(&child, parent, name, err) || list_subtree(search, child, own, err);

	guarded_free(child);
	return failed ? -1 : 0;
}

static int list_subtree(struct search *search, const struct keyring *top, const char *own,
			struct error *err)
{
	const char *toward_own = path_below(own, top->path);
	struct buf name = { 0 };

	for (size_t i = 0; i < search->list->paths.names.len; i++)
		if (!strcmp(search->list->paths.names.at[i], top->path))
			return 0;

	int result = listing_add(&search->list->paths, top->path, err);
	for (size_t i = 0; i < search->files.len && !result; i++) {
		struct name_file *file = &search->files.at[i];

		if (!memcmp(&file->id, id_of(top), SCOPE_ID_SIZE))
			file->is_claimed = true;
		else if (top->depth < BUCKET_MAX_DEPTH && open_name(&name, file, top))
			result = list_child(search, top, buf_span(&name), own, err);
	}
	if (!result && toward_own && *toward_own)
		result = list_child(search, top, path_next(&toward_own), own, err);
	buf_release(&name);
	return result;
}

int bucket_list(struct bucket_list *list, struct repository *repository, struct error *err)
{
	const struct rights *rights = &repository->rights;
	struct search search = { .list = list };

	*list = (struct bucket_list){ 0 };

	int result = load_name_files(&search, repository->store, err);
	for (size_t i = 0; i < rights->keyrings.len && !result; i++)
		result = list_subtree(&search, rights->keyrings.at[i],
				      bucket_of_machine(repository), err);
	for (size_t i = 0; i < search.files.len && !result; i++)
		if (!search.files.at[i].is_claimed)
			result = listing_add(
				&list->nameless,
				hex_of(search.files.at[i].id.bytes, SCOPE_ID_SIZE).text, err);
	listing_sort(&list->paths);
	array_release(&search.files);
	arena_release(&search.arena);
	return result;
}

void bucket_list_release(struct bucket_list *list)
{
	listing_release(&list->paths);
	listing_release(&list->nameless);
}
