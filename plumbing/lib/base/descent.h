/*
 * Opens folders below a top folder a name at a time, so no symlink is followed, nothing outside the
 * top is reached, and a path may be of any length. It keeps the way to the last folder open, which
 * makes neighbours cheap. Set `top` and zero the rest; one thread uses it at a time.
 */
#ifndef ARK_BASE_DESCENT_H
#define ARK_BASE_DESCENT_H

#include "base/buf.h"

#define DESCENT_KEPT 16

struct descent {
	int top; /* borrowed */
	struct buf path;
	size_t depth;
	struct {
		int fd;
		size_t end; /* of its name in `path` */
	} open[DESCENT_KEPT];
};

/*
 * `folder` is relative to the top, with no empty, "." or ".." part; "" is the top. Returns a
 * descriptor that is good until the next call, or -1 with errno.
 */
int descent_open(struct descent *descent, struct span folder);

/* The same for the folder that holds `path`. */
int descent_open_parent(struct descent *descent, const char *path);

/* Forgets what is open, as it must after a folder is renamed. It can be used again. */
void descent_release(struct descent *descent);

#endif
