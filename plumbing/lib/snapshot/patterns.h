/*
 * A list of gitignore lines, each with a tag, in which the last match wins. Most names are told
 * from 64 patterns at a time by their first and last bytes. Any thread may search a finished list.
 */
#ifndef ARK_SNAPSHOT_PATTERNS_H
#define ARK_SNAPSHOT_PATTERNS_H

#include "base/arena.h"
#include "base/array.h"

#define PATTERN_MAX_SIZE 4096

struct pattern {
	int tag;
	bool negated; /* it began with ! */
	bool fold_case, folders_only, whole_path;
	const char *glob;
	struct span tail; /* what every match ends with */
	bool tail_decides;
};

/* A zeroed list is empty and ready. */
struct patterns {
	ARRAY_OF(struct pattern) list;
	ARRAY_OF(struct pattern_sieve *) sieves;
	struct arena arena;
};

/*
 * Adds a line that has no comment, line end or trailing blanks. With `folder`, a glob that ends in
 * a slash, it applies as if it stood in an ignore file there.
 */
int patterns_add(struct patterns *patterns, const char *folder, struct span line, int tag,
		 bool fold_case, struct error *err);

/* The last pattern that matches this very path, or NULL. */
const struct pattern *patterns_find(const struct patterns *patterns, const char *path, bool is_dir);

void patterns_release(struct patterns *patterns);

#endif
