/*
 * The one way to publish a file: create it under a temporary name, write, sync, rename.
 * Paths are relative to `dir`, which may be AT_FDCWD and must stay open.
 */
#ifndef ARK_BASE_TEMPFILE_H
#define ARK_BASE_TEMPFILE_H

#include "base/file.h"

/* Temporary names begin so. A crash leaves them behind. */
#define TEMPFILE_PREFIX ".ark-tmp-"

struct tempfile {
	int dir, fd;
	char *path; /* NULL when there is no file */
};

enum publish_flags {
	PUBLISH_SYNC_DATA = 1, /* the name never shows a part of the content */
	PUBLISH_SYNC_NAME = 2,
	PUBLISH_DURABLE = PUBLISH_SYNC_DATA | PUBLISH_SYNC_NAME,
	PUBLISH_NEW = 4, /* fail with number EEXIST rather than replace a file */
};

/* Creates a file in the folder that holds `beside`. */
int tempfile_create(struct tempfile *temp, int dir, const char *beside, mode_t mode,
		    struct error *err);
int tempfile_write(struct tempfile *temp, struct span bytes, struct error *err);

/* Gives the file its name. After a failure it is still there, to try again or discard. */
int tempfile_publish(struct tempfile *temp, const char *path, unsigned flags, struct error *err);

/* Removes the file unless it was published. */
void tempfile_discard(struct tempfile *temp);

/* All four steps. */
int file_publish(int dir, const char *path, struct span content, mode_t mode, unsigned flags,
		 struct error *err);

/* Removes from a folder the temporary files that nobody has written for a day. */
void tempfile_sweep(int dir, const char *folder);

/*
 * The same, and also those whose process is gone. One in another container or on another machine
 * looks gone too, and its write then fails; so call this only when such writers are locked out.
 */
void tempfile_sweep_dead(int dir, const char *folder);

#endif
