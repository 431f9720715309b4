#include "base/parallel.h"
#include "base/path.h"
#include "files.h"
#include "store/folder.h"

static struct error err;

static struct store *open_new(void)
{
	struct store *store;

	if (store_open_folder(&store, check_scratch(), &err))
		exit(1);
	return store;
}

static int put_numbered(void *store, unsigned worker, size_t index, struct error *failure)
{
	struct store_name name = store_name("deep/folder/%03zu", index);

	(void)worker;
	if (store_put(store, name.text, span_of_string(name.text), failure))
		return -1;
	return index % 90 ? 0 : store_flush(store, failure);
}

static void what_threads_put_is_there_after_a_flush(void)
{
	struct store *store = open_new();
	struct listing listing = { 0 };
	struct buf got = { 0 };

	setenv("ARK_THREADS", "4", 1);
	CHECK_OK(parallel_each(200, put_numbered, store, &err), &err);
	CHECK_OK(store_flush(store, &err), &err);
	CHECK_OK(store_list(store, "deep/folder", &listing, &err), &err);
	CHECK_INT(listing.names.len, 200);
	for (size_t i = 0; i < listing.names.len; i++) {
		CHECK_OK(store_get(store, store_name("deep/folder/%03zu", i).text, 12, 99, &got,
				   &err),
			 &err);
		CHECK_STRING(buf_string(&got), listing.names.at[i]);
	}
	CHECK(!store_get(store, "deep/folder/000", 99, 1, &got, &err) && !got.len);
	CHECK_FAILS(store_get(store, "none", 0, 1, &got, &err), &err, ERROR_MISSING);
	CHECK(!store_list(store, "none", &listing, &err) && !listing.names.len);
	listing_release(&listing);
	buf_release(&got);
	store_close(store);
}

static void what_is_abandoned_or_not_flushed_leaves_nothing(void)
{
	struct store *store = open_new();
	struct upload *upload = NULL;

	CHECK_OK(store_put(store, "whole", span_of_string("bytes"), &err), &err);
	if (CHECK_OK(store_begin(store, "part", &upload, &err), &err))
		CHECK_OK(upload_append(upload, span_of_string("bytes"), &err), &err);
	upload_abandon(upload);
	store_close(store);
	CHECK(!run_shell("test -z \"$(find . -type f)\""));
}

static void no_flush_succeeds_after_a_file_was_lost(void)
{
	struct store *store = open_new();

	put_folder("taken/by-a-folder");
	CHECK_OK(store_put(store, "taken", span_of_string("bytes"), &err), &err);
	CHECK_FAILS(store_flush(store, &err), &err, ERROR_FAILED);
	CHECK_OK(store_put(store, "head", span_of("", 0), &err), &err);
	CHECK_FAILS(store_flush(store, &err), &err, ERROR_FAILED);
	CHECK(strstr(err.message, "taken") && !path_exists("head"));
	store_close(store);
}

static void relying_on_a_missing_folder_stops_nothing(void)
{
	struct store *store = open_new();

	CHECK_OK(store_rely(store, "none/file", &err), &err);
	CHECK_OK(store_flush(store, &err), &err);
	store_close(store);
}

int main(void)
{
	RUN(what_threads_put_is_there_after_a_flush);
	RUN(what_is_abandoned_or_not_flushed_leaves_nothing);
	RUN(no_flush_succeeds_after_a_file_was_lost);
	RUN(relying_on_a_missing_folder_stops_nothing);
	return check_done();
}
