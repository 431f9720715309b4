/*
 * A tar or zip file as a snapshot's tree. A file is read twice: first to check it and to find its
 * credentials, so that a refused archive stores nothing. A pipe is read once, and is refused if
 * something stored turns out later to be a credential.
 */
#ifndef ARK_SNAPSHOT_IMPORT_H
#define ARK_SNAPSHOT_IMPORT_H

#include "snapshot/capture.h"
#include "snapshot/import-tree.h"

struct import_options {
	const struct home *home; /* its folder, if any, chooses the rules */
	const char *profile_dir;
	uint64_t limit, strip; /* see snapshot/unpack.h */
	struct progress *progress;
};

/*
 * Puts the archive's files and fills in a zeroed tree, whose members say what was left out. The
 * caller commits tree->root, and releases the tree also after a failure.
 */
int import_archive(struct import_tree *tree, struct snapshots *snapshots, struct writer *writer,
		   int fd, const struct import_options *options, struct error *err);

#endif
