/* Reading one snapshot. Paths are relative to the home's top, which is "". */
#ifndef ARK_SNAPSHOT_BROWSE_H
#define ARK_SNAPSHOT_BROWSE_H

#include "object/content.h"
#include "snapshot/snapshot.h"
#include "snapshot/tree.h"

/*
 * tree_lookup(), but a path that is absent, erased or was skipped is ERROR_MISSING, with the
 * reason.
 */
int browse_lookup(struct snapshots *snapshots, const struct snapshot *snapshot, const char *path,
		  struct manifest *holder, const struct entry **entry, struct error *err);

/* Gives a sink a file's bytes, as content_stream() does. */
int browse_read(struct snapshots *snapshots, const struct snapshot *snapshot, const char *path,
		struct sink *sink, struct progress *progress, struct error *err);

/* Visits `path`, unless it is the top, and all below it. `entry` is NULL for an erased path. */
typedef int browse_visit(void *context, const char *path, const struct entry *entry,
			 struct error *err);
int browse_walk(struct snapshots *snapshots, const struct snapshot *snapshot, const char *path,
		browse_visit *visit, void *context, struct error *err);

/* Visits the snapshots of a home, or of all if it is NULL, newest first; all if `most` is 0. */
typedef int snapshot_visit(void *context, const struct snapshot *snapshot, struct error *err);
int browse_snapshots(struct snapshots *snapshots, const char *home, uint64_t most,
		     snapshot_visit *visit, void *context, struct error *err);

#endif
