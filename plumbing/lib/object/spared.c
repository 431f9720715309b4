#include "object/spared.h"

#include "base/clock.h"

#include <inttypes.h>

#define SPARED_FOLDER "spared" /* of files named SECONDS-RANDOM: a block that holds refs */
#define REFS_PER_FILE 100000

static int write_file(const struct bucket *bucket, const struct sealer *sealer, struct refs refs,
		      struct error *err)
{
	struct buf plain = { 0 }, sealed = { 0 };
	uint8_t random[8];

	random_fill(random, sizeof(random));
	put_refs(&plain, refs);

	struct store_name name = store_name(SPARED_FOLDER "/%" PRId64 "-%s", clock_now() / SECOND,
					    hex_of(random, sizeof(random)).text);
	bool failed = buf_check(&plain, err) ||
		      block_seal(sealer, CLASS_STRUCTURE, CODEC_NONE, NULL, buf_span(&plain),
				 &sealed, err) ||
		      store_put(bucket->repository->store, bucket_file(bucket, name.text).text,
				buf_span(&sealed), err);
	buf_release(&plain);
	buf_release(&sealed);
	return failed ? -1 : 0;
}

int spared_add(struct objects *objects, struct refs refs, struct error *err)
{
	struct sealer *sealer = NULL;
	int result = sealer_create(&sealer, objects->bucket->keys, err);

	for (size_t at = 0; at < refs.len && !result; at += REFS_PER_FILE)
		result = write_file(
			objects->bucket, sealer,
			(struct refs){ refs.at + at, smaller(refs.len - at, REFS_PER_FILE) }, err);
	guarded_free(sealer);
	return result ? -1 : store_flush(objects->bucket->repository->store, err);
}

/* A list that is damaged spares nothing; a record that needs what it named will be refused. */
static int read_file(struct store *store, struct opener *opener, const char *name, ref_list *refs,
		     struct error *err)
{
	struct buf bytes = { 0 };
	struct span plain = { 0 };
	bool failed = (store_get(store, name, 0, BLOCK_MAX_SIZE, &bytes, err) ||
		       block_open(opener, &bytes, &plain, err)) &&
		      !error_is_loss(err);
	struct reader in = reader_of(plain);
	struct refs found = get_refs(&in);

	for (size_t i = 0; i < found.len && !failed; i++)
		failed = array_push(refs, found.at[i], err);
	buf_release(&bytes);
	return failed ? -1 : 0;
}

int spared_list(struct objects *objects, bool tidy, ref_list *refs, struct error *err)
{
	const struct bucket *bucket = objects->bucket;
	struct store *store = bucket->repository->store;
	struct opener opener = { .keys = bucket->keys };
	struct store_name folder = bucket_file(bucket, SPARED_FOLDER);
	struct listing listing = { 0 };
	int result = store_list(store, folder.text, &listing, err);

	for (size_t i = 0; i < listing.names.len && !result; i++) {
		struct store_name name = store_name("%s/%s", folder.text, listing.names.at[i]);
		char *rest;
		long long seconds = strtoll(listing.names.at[i], &rest, 10);

		if (*rest != '-')
			continue;
		if (seconds >= (clock_now() - DAY) / SECOND)
			result = read_file(store, &opener, name.text, refs, err);
		else if (tidy)
			result = store_remove(store, name.text, err);
	}
	listing_release(&listing);
	opener_release(&opener);
	return result;
}

int spared_find_damaged(struct objects *objects, struct listing *damaged, struct error *err)
{
	struct store *store = objects->bucket->repository->store;
	struct opener opener = { .keys = objects->bucket->keys };
	struct store_name folder = bucket_file(objects->bucket, SPARED_FOLDER);
	struct listing listing = { 0 };
	ref_list refs = { 0 };
	int result = store_list(store, folder.text, &listing, err);

	for (size_t i = 0; i < listing.names.len && !result; i++) {
		struct store_name name = store_name("%s/%s", folder.text, listing.names.at[i]);

		refs.len = 0;
		result = read_file(store, &opener, name.text, &refs, err);
		if (!result && !refs.len)
			result = listing_add(damaged, name.text, err);
	}
	array_release(&refs);
	listing_release(&listing);
	opener_release(&opener);
	return result;
}

int spared_forget(struct objects *objects, struct error *err)
{
	struct store *store = objects->bucket->repository->store;
	struct store_name folder = bucket_file(objects->bucket, SPARED_FOLDER);
	struct listing listing = { 0 };
	int result = store_list(store, folder.text, &listing, err);

	for (size_t i = 0; i < listing.names.len && !result; i++)
		result = store_remove(
			store, store_name("%s/%s", folder.text, listing.names.at[i]).text, err);
	listing_release(&listing);
	return result ? -1 : store_flush(store, err);
}
