/* The marks that a snapshot carries for the alarms; see snapshot/alarm.h. */
#ifndef ARK_SNAPSHOT_MARKS_H
#define ARK_SNAPSHOT_MARKS_H

#include "base/array.h"
#include "base/buf.h"

#define MAX_SHRINKING_FILES 16

/* An amount, of files or of bytes, that has been falling. Snapshots are named by `written`. */
struct slide {
	const char *path; /* "" for the home's count of files */
	uint64_t peak, now;
	int64_t start;	   /* the snapshot before the first step down; 0 if it is at its peak */
	int64_t last_step; /* the snapshot before the latest */
};

/* A zeroed one is empty. Its paths are borrowed. */
struct marks {
	ARRAY_OF(struct slide) slides;
};

/* Marks that make no sense are taken as none: they must never stop a snapshot. */
int marks_parse(struct marks *marks, struct span bytes, struct error *err);

/* Keeps the home's slide and the steepest others. */
void marks_encode(struct buf *out, struct marks *marks);

struct slide *marks_find(const struct marks *marks, const char *path);

/* Moves on to a new amount, seen after the snapshot `base`. */
void slide_step(struct slide *slide, uint64_t amount, int64_t base);

bool slide_is_under_half(const struct slide *slide);

#endif
