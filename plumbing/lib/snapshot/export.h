/* A snapshot as a tar file, in the pax format. */
#ifndef ARK_SNAPSHOT_EXPORT_H
#define ARK_SNAPSHOT_EXPORT_H

#include "snapshot/browse.h"

struct exporting {
	const char *path; /* only this and what is below it; "" is all */
	struct sink *sink;
	struct progress *progress;
	uint64_t skipped; /* set to how many paths the snapshot could not read */
};

/* After a failure the sink has the beginning of an archive, without its end. */
int export_tar(struct snapshots *snapshots, const struct snapshot *snapshot,
	       struct exporting *exporting, struct error *err);

#endif
