#include "cli/rounds.h"

#include "base/human.h"
#include "cli/meter.h"
#include "record/heads.h"

#include <errno.h>

bool rounds_begin(struct rounds *rounds, struct session *session, unsigned mode, const char *only)
{
	struct repository *repository = &session->repository;
	struct error err;

	*rounds = (struct rounds){ .session = session, .progress = meter_start() };
	if (collector_lock(repository, mode, &rounds->lock, rounds->progress, &err)) {
		if (!(mode & LOCK_TRY) || err.number != EWOULDBLOCK)
			die(&err);
		rounds_end(rounds);
		return false;
	}
	if (repository_catch_up(repository, &err) ||
	    (only ? listing_add(&rounds->buckets.paths, only, &err)
		  : bucket_list(&rounds->buckets, repository, &err)))
		die(&err);
	return true;
}

/* The root needs no name file, so it has no folder until it is used; opening it would make one. */
static bool is_unused_root(struct repository *repository, const char *path)
{
	struct listing files = { 0 }, heads = { 0 };
	struct bucket bucket;
	struct error err;

	if (*path)
		return false;
	if (bucket_open(&bucket, repository, path, &err) ||
	    store_list(repository->store, bucket_file(&bucket, "").text, &files, &err) ||
	    store_list(repository->store, HEAD_FOLDER, &heads, &err))
		die(&err);

	bool is_used = files.names.len;
	for (size_t i = 0; i < heads.names.len; i++)
		is_used |= span_starts_with(span_of_string(heads.names.at[i]), bucket.id);
	listing_release(&files);
	listing_release(&heads);
	bucket_close(&bucket);
	return !is_used;
}

struct shelf *rounds_next(struct rounds *rounds)
{
	const struct listing *paths = &rounds->buckets.paths;

	session_close_shelf(rounds->session);
	while (rounds->next < paths->names.len) {
		rounds->bucket = paths->names.at[rounds->next++];
		if (!is_unused_root(&rounds->session->repository, rounds->bucket))
			return session_shelf(rounds->session, rounds->bucket);
	}
	return NULL;
}

struct shelf *rounds_next_writable(struct rounds *rounds)
{
	struct shelf *shelf;
	struct error err;

	while ((shelf = rounds_next(rounds)) && bucket_check_write(&shelf->bucket, &err))
		if (rounds->buckets.paths.names.len == 1)
			die(&err);
	return shelf;
}

void rounds_end(struct rounds *rounds)
{
	session_close_shelf(rounds->session);
	close_fd(&rounds->lock);
	bucket_list_release(&rounds->buckets);
	meter_stop();
}

enum exit_code tally_exit_code(const struct tally *tally)
{
	if (!tally->stuck_files)
		return EXIT_DONE;
	complain("%s had to stay, being damaged with no good copy elsewhere; run `ark repair`",
		 human_count(tally->stuck_files, "file").text);
	return EXIT_DAMAGED;
}

enum exit_code rounds_repack(const char *only, enum repacking how)
{
	struct tally tally = { 0 };
	struct session session;
	struct rounds rounds;
	struct shelf *shelf;
	struct error err;

	session_open(&session, SESSION_READ);
	rounds_begin(&rounds, &session, LOCK_ALONE, only);
	while ((shelf = rounds_next_writable(&rounds)))
		if (repack(shelf, how, rounds.progress, &tally, &err))
			die(&err);
	rounds_end(&rounds);
	session_close(&session);
	return tally_exit_code(&tally);
}
