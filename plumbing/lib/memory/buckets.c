#include "memory/buckets.h"

#include "access/bucket-names.h"
#include "memory/path.h"
#include "memory/reconcile.h"
#include "memory/volume.h"

#include <unistd.h>

const char *bucket_path_clean(struct buf *out, const char *typed)
{
	out->len = 0;
	for (struct span name = path_next(&typed); name.len; name = path_next(&typed))
		path_append(out, name);
	return buf_string(out);
}

static int check_name(const char *path, struct error *err)
{
	struct buf inside = { 0 };

	buf_printf(&inside, "%s/note.md", path);

	const char *note = buf_string(&inside);
	bool is_usable = path_is_valid(note) && path_is_note(note) && !path_is_archived(note);
	buf_release(&inside);
	if (!bucket_may_hold_notes(path))
		return fail(err, ERROR_USAGE, "the buckets below 'machines' are ark's own");
	if (!is_usable)
		return fail(err, ERROR_USAGE,
			    "'%s' cannot name a bucket: use plain folder names, such as work/acme",
			    *path ? path : "/");
	return 0;
}

static int create(struct notebook *notebook, const char *path, struct error *err)
{
	if (!notebook_check_bucket(notebook, path, err))
		return fail(err, ERROR_FAILED, "the bucket '%s' already exists", path);
	if (notebook_make_vault(notebook, err) ||
	    bucket_create(&notebook->annals->repository, path, err))
		return -1;
	annals_rest(notebook->annals);
	return vault_make_folder(notebook->vault, path, err);
}

int notebook_create_bucket(struct notebook *notebook, const char *path, struct error *err)
{
	struct suspects none = { 0 };
	bool failed = check_name(path, err) || notebook_begin(notebook, err) ||
		      create(notebook, path, err) || reconcile_prepare(notebook, err) ||
		      notebook_commit(notebook, NULL, &none, err);

	notebook_end(notebook);
	return failed ? -1 : 0;
}

static int fail_holds(const char *path, const char *what, struct error *err)
{
	return fail(err, ERROR_FAILED, "the bucket '%s' is not empty: it holds %s", path, what);
}

static int check_folder(const struct notebook *notebook, const char *path, struct error *err)
{
	for (size_t i = 0; i < notebook->buckets.len; i++) {
		const char *below = path_below(notebook->buckets.at[i], path);

		if (below && *below)
			return fail_holds(path, notebook->buckets.at[i], err);
	}
	for (size_t i = 0; i < notebook->catalog.cards.len; i++) {
		const struct card *card = &notebook->catalog.cards.at[i];

		if (card->seen.state && path_below(card->path, path))
			return fail_holds(path, card->path, err);
	}
	return 0;
}

static int check_records(struct volume *volume, struct error *err)
{
	struct records records = { 0 };
	int result = chain_read(&records, &volume->shelf.reader, &volume->heads.tips, NULL, err);

	if (!result && (records.gaps.len || volume->heads.lost.len || volume->heads.foreign.len))
		result = fail_holds(volume->path, "records that cannot be read", err);
	for (size_t i = 0; !result && i < records.list.len; i++) {
		if (records.list.at[i].kind != RECORD_NOTE)
			result = fail_holds(volume->path, "snapshots or secrets", err);
		else if (volume_counts(volume, &records.list.at[i]))
			result = fail_holds(volume->path,
					    "the history of notes, which 'ark note erase' removes",
					    err);
	}
	records_release(&records);
	return result;
}

/* What plumbing has stored here may yet be named by a record. */
static int check_objects(struct volume *volume, struct error *err)
{
	id_list ids = { 0 };
	bool changed;
	bool failed = loose_list(&volume->shelf.bucket, &ids, err) ||
		      objects_refresh(&volume->shelf.objects, &changed, err);

	if (!failed && !volume->heads.tips.len &&
	    (ids.len || volume->shelf.objects.index.packs.len))
		failed = fail_holds(volume->path, "objects", err);
	array_release(&ids);
	return failed ? -1 : 0;
}

static int remove_heads(struct volume *volume, const head_list *heads, struct error *err)
{
	for (size_t i = 0; i < heads->len; i++)
		if (store_remove(volume->shelf.bucket.repository->store,
				 head_file(&volume->shelf.bucket, &heads->at[i]).text, err))
			return -1;
	return 0;
}

/* The heads go first, so that a crash leaves no record without its objects. */
static int remove_bucket(struct volume *volume, struct error *err)
{
	const struct repository *repository = volume->shelf.bucket.repository;
	struct buf folder = { 0 };

	heads_remember(&(struct heads){ 0 }, &volume->shelf.bucket);
	buf_printf(&folder, "%s/%s", repository->store->location,
		   bucket_file(&volume->shelf.bucket, "").text);

	bool failed = buf_check(&folder, err) ||
		      remove_heads(volume, &volume->heads.superseded, err) ||
		      remove_heads(volume, &volume->heads.tips, err) ||
		      store_flush(repository->store, err) ||
		      remove_tree(repository->profile->dir,
				  bucket_cache_file(&volume->shelf.bucket, "").text, err) ||
		      remove_tree(AT_FDCWD, buf_string(&folder), err) ||
		      folder_sync_parent(AT_FDCWD, buf_string(&folder), err);
	buf_release(&folder);
	return failed ? -1 : 0;
}

int notebook_delete_bucket(struct notebook *notebook, const char *path, struct error *err)
{
	struct volume *volume;
	bool failed = check_name(path, err) || notebook_begin(notebook, err) ||
		      notebook_check_bucket(notebook, path, err) ||
		      check_folder(notebook, path, err) ||
		      volume_of(notebook->annals, path, &volume, err) ||
		      bucket_check_write(&volume->shelf.bucket, err) ||
		      objects_lock(&volume->shelf.objects, LOCK_ALONE, err) ||
		      heads_load(&volume->heads, &volume->shelf.reader, err) ||
		      check_records(volume, err) || check_objects(volume, err) ||
		      remove_bucket(volume, err);

	if (!failed)
		unlinkat(notebook->vault, path, AT_REMOVEDIR);
	notebook_end(notebook);
	return failed ? -1 : 0;
}
