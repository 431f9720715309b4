/*
 * A database's log belongs to its pages: with it gone they may be torn, and other pages beside it
 * would be ruined. So the log is first folded into the pages, after which it changes nothing and
 * can go. Where that cannot be done, the pages go first.
 */
#include "base/os.h"
#include "base/path.h"
#include "snapshot/database.h"
#include "snapshot/restore-job.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#define COPY_SIZE (256 * KIB)

static int copy_source(struct source *source, int fd, struct error *err)
{
	uint8_t *bytes = malloc(COPY_SIZE);
	int result = bytes ? 0 : fail_memory(err);

	for (size_t got = COPY_SIZE; !result && got == COPY_SIZE;) {
		result = source->read(source, bytes, COPY_SIZE, &got, err);
		if (!result && write_fully(fd, span_of(bytes, got)))
			result = fail_errno(err, "cannot write");
	}
	free(bytes);
	return result;
}

static int replace_with_image(const struct job *job, int dir, const char *name,
			      struct database *database, struct error *err)
{
	char staged[sizeof(STAGING_PREFIX) + 8];
	struct stat info;

	snprintf(staged, sizeof(staged), STAGING_PREFIX "%08" PRIx32, job->token);

	int fd = openat(dir, staged, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0);
	int result = fd < 0 ? fail_errno(err, "cannot write")
			    : copy_source(database_source(database), fd, err);
	if (!result && (fstatat(dir, name, &info, AT_SYMLINK_NOFOLLOW) ||
			(job->is_root && fchown(fd, info.st_uid, info.st_gid) && errno != EPERM) ||
			(fchmod(fd, info.st_mode & S_IRWXU) && errno != EPERM) ||
			os_sync_file(fd) || renameat(dir, staged, dir, name)))
		result = fail_errno(err, "cannot write");
	if (result)
		unlinkat(dir, staged, 0);
	close_fd(&fd);
	return result;
}

static int make_logs_needless(const struct job *job, int dir, const struct restore_step *step,
			      struct error *err)
{
	const char *name = path_last(step->path);
	struct database *database = NULL;
	int result = 0;

	if (step->unit && !database_open_at(&database, dir, name, err))
		result = replace_with_image(job, dir, name, database, err);
	else if (step->unit && (err->number == EIO || err->number == ENOMEM))
		result = -1;
	else if (unlinkat(dir, name, 0) && errno != ENOENT)
		result = fail_errno(err, "cannot remove it");
	database_close(database);
	return result ? -1 : folder_sync(dir, ".", err);
}

int job_clear_sidecars(const struct job *job, int dir, const struct restore_step *step,
		       struct error *err)
{
	const char *database = path_last(step->path);
	struct buf name = { 0 };
	bool has_log = false;
	struct stat info;

	for (unsigned i = 0; i < SIDECAR_COUNT; i++)
		has_log |= step->stale >> i & 1 && (fstatat(dir, sidecar_name(&name, database, i),
							    &info, AT_SYMLINK_NOFOLLOW) ||
						    info.st_size);

	bool failed = buf_check(&name, err) || (has_log && S_ISREG(step->seen->mode) &&
						make_logs_needless(job, dir, step, err));
	for (unsigned i = 0; !failed && i < SIDECAR_COUNT; i++)
		if (step->stale >> i & 1 && unlinkat(dir, sidecar_name(&name, database, i), 0) &&
		    errno != ENOENT)
			failed = fail_errno(err, "cannot remove %s", buf_string(&name));
	failed = failed || buf_check(&name, err) || folder_sync(dir, ".", err);
	buf_release(&name);
	return failed ? fail_context(err, "%s", step->path) : 0;
}
