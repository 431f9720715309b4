#include "base/tempfile.h"

#include "base/clock.h"
#include "base/os.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int tempfile_create(struct tempfile *temp, int dir, const char *beside, mode_t mode,
		    struct error *err)
{
	static atomic_uint count;
	const char *slash = strrchr(beside, '/');
	struct buf path = { 0 };

	*temp = (struct tempfile){ .dir = dir, .fd = -1 };
	buf_add(&path, beside, slash ? (size_t)(slash + 1 - beside) : 0);
	buf_printf(&path, TEMPFILE_PREFIX "%ld-%" PRIx64 "-%u", (long)getpid(),
		   (uint64_t)clock_now(), count++);
	if (!path.failed)
		temp->fd =
			openat(dir, buf_string(&path), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode);
	if (temp->fd < 0) {
		error_set_errno(err, "cannot write %s", beside);
		buf_release(&path);
		return -1;
	}
	temp->path = (char *)path.data;
	return 0;
}

int tempfile_write(struct tempfile *temp, struct span bytes, struct error *err)
{
	return write_fully(temp->fd, bytes) ? fail_errno(err, "cannot write %s", temp->path) : 0;
}

static int finish_writing(struct tempfile *temp, unsigned flags)
{
	int fd = temp->fd;

	if (fd < 0)
		return 0;
	if (flags & PUBLISH_SYNC_DATA && os_sync_file(fd))
		return -1;
	temp->fd = -1;
	return close(fd);
}

int tempfile_publish(struct tempfile *temp, const char *path, unsigned flags, struct error *err)
{
	if (finish_writing(temp, flags) ||
	    (flags & PUBLISH_NEW ? os_rename_new(temp->dir, temp->path, temp->dir, path)
				 : renameat(temp->dir, temp->path, temp->dir, path)))
		return fail_errno(err, "cannot write %s", path);
	free(temp->path);
	temp->path = NULL;
	return flags & PUBLISH_SYNC_NAME ? folder_sync_parent(temp->dir, path, err) : 0;
}

void tempfile_discard(struct tempfile *temp)
{
	if (!temp->path)
		return;
	close_fd(&temp->fd);
	unlinkat(temp->dir, temp->path, 0);
	free(temp->path);
	temp->path = NULL;
}

int file_publish(int dir, const char *path, struct span content, mode_t mode, unsigned flags,
		 struct error *err)
{
	struct tempfile temp;
	bool failed = tempfile_create(&temp, dir, path, mode, err) ||
		      tempfile_write(&temp, content, err) ||
		      tempfile_publish(&temp, path, flags, err);

	tempfile_discard(&temp);
	return failed ? -1 : 0;
}

static int remove_if_abandoned(void *context, int folder, const char *name, struct error *err)
{
	struct stat info;

	(void)context;
	(void)err;
	if (span_starts_with(span_of_string(name), TEMPFILE_PREFIX) &&
	    !fstatat(folder, name, &info, AT_SYMLINK_NOFOLLOW) &&
	    info.st_mtime < (clock_now() - DAY) / SECOND)
		unlinkat(folder, name, 0);
	return 0;
}

void tempfile_sweep(int dir, const char *folder)
{
	struct error ignored;

	folder_each(dir, folder, remove_if_abandoned, NULL, &ignored);
}

static int remove_if_dead(void *context, int folder, const char *name, struct error *err)
{
	bool is_temporary = span_starts_with(span_of_string(name), TEMPFILE_PREFIX);
	pid_t pid = is_temporary ? (pid_t)strtol(name + strlen(TEMPFILE_PREFIX), NULL, 10) : 0;

	if (pid > 0 && kill(pid, 0) && errno == ESRCH)
		unlinkat(folder, name, 0);
	return remove_if_abandoned(context, folder, name, err);
}

void tempfile_sweep_dead(int dir, const char *folder)
{
	struct error ignored;

	folder_each(dir, folder, remove_if_dead, NULL, &ignored);
}
