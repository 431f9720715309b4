/* What was added, modified and deleted between two trees, as status tells it. */
#ifndef ARK_SNAPSHOT_CHANGES_H
#define ARK_SNAPSHOT_CHANGES_H

#include "snapshot/home.h"

/* A zeroed one is empty. Folders count only where they are empty, or their mode changed. */
struct changes {
	path_list added, modified, deleted;
	struct arena arena;
};

/* `old` may be NULL. A new time alone is no change, and what was erased is not deleted. */
int changes_find(struct changes *changes, const struct snapshots *snapshots, const char *home,
		 const struct entry *old, const struct entry *new, struct error *err);
void changes_release(struct changes *changes);

#endif
