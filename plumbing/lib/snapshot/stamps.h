/*
 * The stat cache of one home. A stamp is a keyed hash of a path and its stat, or of all the stamps
 * below a folder. The cache is only the set of stamps for which one tree has the right entry; the
 * entries come from that tree. Each stamp is stored mixed with the tree's id, so a stale or damaged
 * cache just has none that match.
 */
#ifndef ARK_SNAPSHOT_STAMPS_H
#define ARK_SNAPSHOT_STAMPS_H

#include "object/objects.h"

/* A zeroed one is empty. */
struct stamps {
	struct span table;
	uint64_t salt;
};

void stamps_open(struct stamps *stamps, const struct objects *objects, const char *home,
		 const struct id *tree);
bool stamps_has(const struct stamps *stamps, uint64_t stamp);
void stamps_close(struct stamps *stamps);

void stamps_save(const struct objects *objects, const char *home, const struct id *tree,
		 const uint64_t *stamps, size_t count);

#endif
