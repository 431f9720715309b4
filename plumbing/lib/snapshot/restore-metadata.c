/* Owners, extended attributes, modes and times; in that order, as each can undo the next. */
#include "base/os.h"
#include "snapshot/restore-job.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

/* The system labels new files by itself. */
#define SYSTEM_LABELS "security."

int job_note_lapse(struct job *job, const char *what, const struct restore_step *step,
		   struct error *err)
{
	bool is_lapse = errno == EPERM || errno == EACCES || errno == ENOTSUP || errno == EINVAL ||
			errno == E2BIG || errno == ERANGE || errno == EXDEV || errno == EMLINK;

	error_set_errno(err, "cannot restore the %s of %s", what, shown_path(step->path));
	if (is_lapse && !job->lapses++)
		job->outcome->first_lapse = *err;
	return is_lapse ? 0 : -1;
}

static bool has_attribute(const struct entry *entry, const char *wanted)
{
	struct reader in = reader_of(entry->attributes);
	struct span value;

	for (const char *name; get_attribute(&in, &name, &value);)
		if (!strcmp(name, wanted))
			return true;
	return false;
}

/* Even a new file may have some: the ACL that it inherits from its folder. */
static int set_attributes(struct job *job, const struct buf *present, int fd,
			  const struct restore_step *step, const struct entry *entry,
			  struct error *err)
{
	struct reader in = reader_of(entry->attributes);
	const char *name;
	struct span value;

	for (size_t at = 0; at < present->len; at += strlen(name) + 1) {
		name = (const char *)present->data + at;
		if (!has_attribute(entry, name) &&
		    !span_starts_with(span_of_string(name), SYSTEM_LABELS) &&
		    os_remove_attribute(fd, name) &&
		    job_note_lapse(job, "extended attributes", step, err))
			return -1;
	}
	/* An ACL may take away the right to set the others, so it comes last. */
	for (int is_acl = 0; is_acl < 2; is_acl++, in = reader_of(entry->attributes))
		while (get_attribute(&in, &name, &value))
			if (span_starts_with(span_of_string(name), "system.") == is_acl &&
			    os_set_attribute(fd, name, value) &&
			    job_note_lapse(job, "extended attributes", step, err))
				return -1;
	return 0;
}

static void times_of(const struct entry *entry, struct timespec times[2])
{
	times[0] = (struct timespec){ .tv_nsec = UTIME_OMIT };
	times[1] = (struct timespec){ .tv_sec = entry->seconds, .tv_nsec = entry->nanoseconds };
}

int job_set_metadata(struct job *job, struct hand *hand, int fd, const struct restore_step *step,
		     const struct entry *entry, struct error *err)
{
	struct timespec times[2];
	struct stat info;

	if (fstat(fd, &info) || os_list_attributes(fd, &hand->names))
		return fail_errno(err, "cannot look at %s", shown_path(step->path));
	if (job->is_root && (info.st_uid != entry->user || info.st_gid != entry->group) &&
	    (fchown(fd, entry->user, entry->group) || fstat(fd, &info)) &&
	    job_note_lapse(job, "owner", step, err))
		return -1;

	/* Anyone may give a file to a group that they are in. */
	if (!job->is_root && info.st_gid != entry->group && !fchown(fd, (uid_t)-1, entry->group))
		info.st_gid = entry->group;

	bool has_attributes = hand->names.len || entry->attributes.len;
	if (has_attributes && !job->is_root && !(info.st_mode & S_IWUSR))
		fchmod(fd, (info.st_mode & 07777) | S_IWUSR);
	if (has_attributes && set_attributes(job, &hand->names, fd, step, entry, err))
		return -1;

	mode_t mode = permitted_mode(entry, info.st_uid, info.st_gid);
	if ((has_attributes || (info.st_mode & 07777) != mode) && fchmod(fd, mode) &&
	    job_note_lapse(job, "mode", step, err))
		return -1;
	times_of(entry, times);
	return futimens(fd, times) ? job_note_lapse(job, "time", step, err) : 0;
}

int job_set_link_metadata(struct job *job, int dir, const char *name,
			  const struct restore_step *step, const struct entry *entry,
			  struct error *err)
{
	struct timespec times[2];

	if (job->is_root && fchownat(dir, name, entry->user, entry->group, AT_SYMLINK_NOFOLLOW) &&
	    job_note_lapse(job, "owner", step, err))
		return -1;
	times_of(entry, times);
	if (utimensat(dir, name, times, AT_SYMLINK_NOFOLLOW))
		return job_note_lapse(job, "time", step, err);
	return 0;
}
