/* What changed between two texts, as a patch in git's form that patch(1) applies with -p1. */
#ifndef ARK_BASE_DIFF_H
#define ARK_BASE_DIFF_H

#include "base/text.h"

#include <sys/types.h>

/* Larger files are only said to differ, as binary ones are. */
#define DIFF_MAX_SIZE (64 * MIB)

struct diff_side {
	const char *name; /* NULL if the file is not there */
	mode_t mode;	  /* as in st_mode; a link's text is its target */
	struct span text;
	bool opaque; /* differs from the other side, and its text is not given */
};

/* Adds nothing if the sides are alike. At least one has a name. */
int diff_sides(struct buf *out, const struct diff_side *old, const struct diff_side *new,
	       struct error *err);

/* The same for two ordinary files. */
int diff_patch(struct buf *out, const char *old_name, struct span old, const char *new_name,
	       struct span new, struct error *err);

#endif
