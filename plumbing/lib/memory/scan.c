/*
 * The vault is walked a level at a time: all its folders are listed, and then all their names are
 * checked, so that one huge folder keeps every processor as busy as many small ones do.
 */
#include "memory/scan.h"

#include "base/parallel.h"
#include "memory/path.h"

#include <errno.h>
#include <string.h>

#define NAMES_PER_JOB 128

typedef ARRAY_OF(const char *) path_array;

/* Each has cache lines of its own. */
struct worker {
	_Alignas(64) struct arena arena;
	struct buf path;
	const char *folder; /* being listed */
	int dir;	    /* the folder `path`, while names are checked */
	path_array names, folders, changed;
	struct error trouble;
};

struct walk {
	const struct scan *scan;
	path_array folders, names;
	bool *found; /* by card */
	struct worker workers[MAX_WORKERS];
};

int suspects_add(struct suspects *suspects, const char *path, struct error *err)
{
	const char *copy = arena_string(&suspects->arena, path);

	return copy ? array_push(&suspects->paths, copy, err) : fail_memory(err);
}

void suspects_release(struct suspects *suspects)
{
	array_release(&suspects->paths);
	arena_release(&suspects->arena);
}

static int add_name(void *context, int folder, const char *name, struct error *err)
{
	struct worker *worker = context;

	(void)folder;
	if (name_is_ignored(span_of_string(name)))
		return 0;
	worker->path.len = 0;
	buf_add_string(&worker->path, worker->folder);
	path_append(&worker->path, span_of_string(name));
	if (worker->path.len > VAULT_PATH_MAX) {
		error_set(&worker->trouble, ERROR_SOURCE, "the path of %s is too long", name);
		return 0;
	}

	const char *path = arena_copy(&worker->arena, buf_span(&worker->path));
	return path && !worker->path.failed ? array_push(&worker->names, path, err)
					    : fail_memory(err);
}

static int list_folder(void *context, unsigned number, size_t index, struct error *err)
{
	struct walk *walk = context;
	struct worker *worker = &walk->workers[number];
	const char *folder = worker->folder = walk->folders.at[index];

	if (!folder_each(walk->scan->vault, *folder ? folder : ".", add_name, worker, err))
		return 0;
	if (!err->number)
		return -1;
	if (err->number != ENOENT)
		worker->trouble = *err;
	return 0;
}

/* Returns what is left of the path. The kernel then has one name to look up, not several. */
static const char *enter_folder(const struct walk *walk, struct worker *worker, const char *path)
{
	struct span folder = path_folder(path);

	if (worker->dir < 0 || !span_equal(folder, buf_span(&worker->path))) {
		close_fd(&worker->dir);
		worker->path.len = 0;
		buf_add_span(&worker->path, folder);
		worker->dir = openat(walk->scan->vault,
				     folder.len ? buf_string(&worker->path) : ".", OPEN_FOLDER);
	}
	return path + folder.len + (folder.len > 0);
}

static int check_name(struct walk *walk, struct worker *worker, const char *path, struct error *err)
{
	const char *name = enter_folder(walk, worker, path);
	const struct catalog *catalog = walk->scan->catalog;
	struct stat info;

	if (fstatat(worker->dir, name, &info, AT_SYMLINK_NOFOLLOW))
		return array_push(&worker->changed, path, err);
	if (S_ISDIR(info.st_mode))
		return array_push(&worker->folders, path, err);
	if (!S_ISREG(info.st_mode))
		return 0;

	const struct card *card = catalog_find(catalog, path);
	struct stamp stamp = stamp_of(&info);
	if (!card || !card->seen.settled || !stamp_equal(&card->seen.stamp, &stamp))
		return array_push(&worker->changed, path, err);
	walk->found[card - catalog->cards.at] = true;
	return 0;
}

static int check_names(void *context, unsigned number, size_t job, struct error *err)
{
	struct walk *walk = context;
	struct worker *worker = &walk->workers[number];
	size_t end = smaller((job + 1) * NAMES_PER_JOB, walk->names.len);
	int result = 0;

	worker->dir = -1;
	for (size_t i = job * NAMES_PER_JOB; !result && i < end; i++)
		result = check_name(walk, worker, walk->names.at[i], err);
	close_fd(&worker->dir);
	return result;
}

static int move_paths(path_array *to, path_array *from, struct error *err)
{
	for (size_t i = 0; i < from->len; i++)
		if (array_push(to, from->at[i], err))
			return -1;
	from->len = 0;
	return 0;
}

static int walk_level(struct walk *walk, struct error *err)
{
	for (size_t i = 0; i < walk->folders.len; i++)
		watch_add(walk->scan->watch, walk->scan->vault_path, walk->folders.at[i]);
	if (parallel_each(walk->folders.len, list_folder, walk, err))
		return -1;
	walk->folders.len = walk->names.len = 0;
	for (size_t i = 0; i < MAX_WORKERS; i++)
		if (move_paths(&walk->names, &walk->workers[i].names, err))
			return -1;
	if (parallel_each((walk->names.len + NAMES_PER_JOB - 1) / NAMES_PER_JOB, check_names, walk,
			  err))
		return -1;
	for (size_t i = 0; i < MAX_WORKERS; i++)
		if (move_paths(&walk->folders, &walk->workers[i].folders, err))
			return -1;
	return 0;
}

static int gather(const struct walk *walk, struct suspects *suspects, struct error *err)
{
	const struct catalog *catalog = walk->scan->catalog;

	for (const struct worker *worker = walk->workers; worker < walk->workers + MAX_WORKERS;
	     worker++) {
		if (worker->trouble.message[0])
			suspects->trouble = worker->trouble;
		for (size_t i = 0; i < worker->changed.len; i++)
			if (suspects_add(suspects, worker->changed.at[i], err))
				return -1;
	}
	for (size_t i = 0; i < catalog->cards.len; i++)
		if (!walk->found[i] && catalog->cards.at[i].seen.state &&
		    suspects_add(suspects, catalog->cards.at[i].path, err))
			return -1;
	return 0;
}

static void release_walk(struct walk *walk)
{
	for (struct worker *worker = walk->workers; worker < walk->workers + MAX_WORKERS;
	     worker++) {
		arena_release(&worker->arena);
		buf_release(&worker->path);
		array_release(&worker->names);
		array_release(&worker->folders);
		array_release(&worker->changed);
	}
	array_release(&walk->folders);
	array_release(&walk->names);
	free(walk->found);
}

int scan_vault(const struct scan *scan, struct suspects *suspects, struct error *err)
{
	struct walk walk = { scan, .found = calloc(scan->catalog->cards.len + 1, sizeof(bool)) };
	int result = walk.found ? 0 : fail_memory(err);

	if (!result && scan->vault >= 0)
		result = array_push(&walk.folders, "", err);
	while (!result && walk.folders.len)
		result = walk_level(&walk, err);
	if (!result)
		result = gather(&walk, suspects, err);
	release_walk(&walk);
	return result;
}
