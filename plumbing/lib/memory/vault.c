#include "memory/vault.h"

#include "base/clock.h"
#include "base/os.h"
#include "base/tempfile.h"
#include "memory/note.h"
#include "memory/path.h"

#include <errno.h>
#include <inttypes.h>
#include <sodium.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define BLOCK (64 * KIB)

struct fingerprint fingerprint_bytes(struct span content)
{
	struct fingerprint result;

	crypto_generichash(result.bytes, sizeof(result.bytes), content.data, content.len, NULL, 0);
	return result;
}

bool fingerprint_equal(const struct fingerprint *a, const struct fingerprint *b)
{
	return !memcmp(a->bytes, b->bytes, sizeof(a->bytes));
}

int fingerprint_file(int fd, const char *path, struct fingerprint *out, struct error *err)
{
	crypto_generichash_state state;
	uint8_t block[BLOCK];
	ssize_t got = BLOCK;

	crypto_generichash_init(&state, NULL, 0, sizeof(out->bytes));
	for (uint64_t at = 0; got == BLOCK; at += BLOCK) {
		got = pread_fully(fd, block, BLOCK, at);
		if (got < 0)
			return fail_errno(err, "cannot read %s", path);
		crypto_generichash_update(&state, block, (size_t)got);
	}
	return crypto_generichash_final(&state, out->bytes, sizeof(out->bytes));
}

static int64_t nanoseconds(struct timespec time)
{
	return (int64_t)((uint64_t)time.tv_sec * SECOND + (uint64_t)time.tv_nsec);
}

struct stamp stamp_of(const struct stat *info)
{
	return (struct stamp){ info->st_ino, (uint64_t)info->st_size, nanoseconds(info->st_mtim),
			       nanoseconds(info->st_ctim) };
}

bool stamp_equal(const struct stamp *a, const struct stamp *b)
{
	return a->inode == b->inode && a->size == b->size && a->modified == b->modified &&
	       a->changed == b->changed;
}

static int enter(int dir, const char *name, bool make)
{
	int fd = openat(dir, name, OPEN_FOLDER | O_NOFOLLOW);

	if (fd >= 0 || errno != ENOENT || !make)
		return fd;
	if ((mkdirat(dir, name, 0777) && errno != EEXIST) || (fsync(dir) && errno != EINVAL))
		return -1;
	return openat(dir, name, OPEN_FOLDER | O_NOFOLLOW);
}

static int open_folder(int vault, struct span folder, bool make, struct error *err)
{
	char names[VAULT_PATH_MAX + 1], *rest = NULL;
	int dir = folder.len ? vault : fcntl(vault, F_DUPFD_CLOEXEC, 0);

	snprintf(names, sizeof(names), "%.*s", SPAN_ARGS(folder));
	for (const char *name = strtok_r(names, "/", &rest); name && dir >= 0;
	     name = strtok_r(NULL, "/", &rest)) {
		int next = enter(dir, name, make);

		if (dir != vault)
			close_fd(&dir);
		dir = next;
	}
	if (dir < 0)
		error_set_errno(err, "cannot open the vault's folder '%.*s'", SPAN_ARGS(folder));
	return dir;
}

static int open_parent(int vault, const char *path, bool make, struct error *err)
{
	if (!path_is_valid(path))
		return fail(err, ERROR_USAGE, "'%s' is hidden, or is not a path inside the vault",
			    path);
	return open_folder(vault, path_folder(path), make, err);
}

int vault_make_folder(int vault, const char *path, struct error *err)
{
	int dir = open_folder(vault, span_of_string(path), true, err);

	return dir < 0 ? -1 : close(dir);
}

int vault_open(int vault, const char *path, struct stamp *stamp, struct error *err)
{
	int dir = open_parent(vault, path, false, err), fd = -1;
	struct stat info = { 0 };

	if (dir >= 0) {
		fd = openat(dir, path_last(path), OPEN_READING | O_NOFOLLOW);
		if (fd >= 0 && !fstat(fd, &info) && S_ISREG(info.st_mode)) {
			*stamp = stamp_of(&info);
		} else {
			errno = info.st_mode ? ENOENT : errno;
			error_set_errno(err, "cannot open %s", path);
			close_fd(&fd);
		}
		close(dir);
	}
	if (fd < 0 && (err->number == ELOOP || err->number == ENOTDIR || err->number == ENXIO))
		err->kind = ERROR_MISSING;
	return fd;
}

int vault_load(int vault, const char *path, struct buf *text, struct error *err)
{
	struct stamp stamp;
	int fd = vault_open(vault, path, &stamp, err);
	int result = fd < 0 ? -1 : fd_load(fd, path, NOTE_MAX, text, err);

	close_fd(&fd);
	return result;
}

bool vault_has(int vault, const char *path)
{
	struct stat info;

	return !fstatat(vault, path, &info, AT_SYMLINK_NOFOLLOW);
}

static int pour_span(const struct filling *filling, struct sink *sink, struct error *err)
{
	return sink->write(sink, *(const struct span *)filling->from, err);
}

struct filling filling_of_span(const struct span *bytes)
{
	return (struct filling){ pour_span, bytes };
}

static int pour_fd(const struct filling *filling, struct sink *sink, struct error *err)
{
	uint8_t block[BLOCK];
	ssize_t got;

	while ((got = read_fully(*(const int *)filling->from, block, BLOCK)) > 0)
		if (sink->write(sink, span_of(block, (size_t)got), err))
			return -1;
	return got < 0 ? fail_errno(err, "cannot read the file") : 0;
}

struct filling filling_of_fd(const int *fd)
{
	return (struct filling){ pour_fd, fd };
}

static bool holds(int dir, const char *name, const struct fingerprint *content)
{
	int fd = openat(dir, name, OPEN_READING | O_NOFOLLOW);
	struct fingerprint found;
	struct error ignored;
	bool same = fd >= 0 && !fingerprint_file(fd, name, &found, &ignored) &&
		    fingerprint_equal(&found, content);

	close_fd(&fd);
	return same;
}

static int fail_changed(const char *path, struct error *err)
{
	error_set(err, ERROR_FAILED, "another program has just changed %s; try again", path);
	err->number = EEXIST;
	return -1;
}

/* `temp` is now the file that was at `path`. It may go only if nobody wrote it since the check. */
static int settle(struct tempfile *temp, const char *path, const struct fingerprint *old,
		  struct error *err)
{
	struct buf name = { 0 };

	if (holds(temp->dir, temp->path, old))
		return 0;
	buf_printf(&name, "conflict-%" PRId64 "-%.*s%s", clock_now(),
		   SPAN_ARGS(text_clip(path_stem(path), 200)), path_is_note(path) ? ".md" : "");
	if (tempfile_publish(temp, buf_string(&name), PUBLISH_DURABLE | PUBLISH_NEW, err)) {
		free(temp->path);
		temp->path = NULL;
	} else {
		error_set(
			err, ERROR_FAILED,
			"another program saved %s at the same moment; its text is beside it in %s",
			path, buf_string(&name));
	}
	buf_release(&name);
	return -1;
}

static int replace(struct tempfile *temp, const char *path, const struct fingerprint *old,
		   struct error *err)
{
	const char *name = path_last(path);
	struct stat info;

	if (!fstatat(temp->dir, name, &info, AT_SYMLINK_NOFOLLOW))
		fchmod(temp->fd, info.st_mode & 0777);
	if (os_sync_file(temp->fd))
		return fail_errno(err, "cannot write %s", path);
	if (!holds(temp->dir, name, old))
		return fail_changed(path, err);
	if (os_exchange(temp->dir, temp->path, name))
		return tempfile_publish(temp, name, PUBLISH_SYNC_NAME, err);
	return settle(temp, path, old, err) ? -1 : folder_sync(temp->dir, ".", err);
}

struct temp_sink {
	struct sink sink;
	struct tempfile temp;
};

static int write_temp(struct sink *sink, struct span bytes, struct error *err)
{
	return tempfile_write(&((struct temp_sink *)sink)->temp, bytes, err);
}

int vault_write(int vault, const char *path, const struct filling *filling,
		const struct fingerprint *old, struct error *err)
{
	struct temp_sink out = { .sink.write = write_temp };
	const char *name = path_last(path);
	int dir = open_parent(vault, path, true, err);
	bool failed = dir < 0 || tempfile_create(&out.temp, dir, name, 0666, err) ||
		      filling->pour(filling, &out.sink, err) ||
		      (old ? replace(&out.temp, path, old, err)
			   : tempfile_publish(&out.temp, name, PUBLISH_DURABLE | PUBLISH_NEW, err));

	tempfile_discard(&out.temp);
	close_fd(&dir);
	return failed ? -1 : 0;
}

static int take_away(int dir, const char *path, const struct fingerprint *old, struct error *err)
{
	struct tempfile temp;
	int result = tempfile_create(&temp, dir, path_last(path), 0600, err);

	if (!result && renameat(dir, path_last(path), dir, temp.path))
		result = fail_errno(err, "cannot remove %s", path);
	if (!result)
		result = settle(&temp, path, old, err);
	tempfile_discard(&temp);
	return result ? -1 : folder_sync(dir, ".", err);
}

int vault_remove(int vault, const char *path, const struct fingerprint *old, struct error *err)
{
	int dir = open_parent(vault, path, false, err);

	if (dir < 0)
		return -1;

	int result = holds(dir, path_last(path), old) ? take_away(dir, path, old, err)
						      : fail_changed(path, err);
	close(dir);
	return result;
}

int vault_move(int vault, const char *from, const char *to, struct error *err)
{
	int source = open_parent(vault, from, false, err);
	int target = source < 0 ? -1 : open_parent(vault, to, true, err);
	int result = target < 0 ? -1 : 0;

	if (!result && os_rename_new(source, path_last(from), target, path_last(to)))
		result = fail_errno(err, "cannot move %s to %s", from, to);
	if (!result && (folder_sync(target, ".", err) || folder_sync(source, ".", err)))
		result = -1;
	close_fd(&source);
	close_fd(&target);
	return result;
}
