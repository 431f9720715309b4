/* A record is refused unless all that it refers to exists. This checks a tree that plumbing made.
 */
#ifndef ARK_SNAPSHOT_WHOLE_H
#define ARK_SNAPSHOT_WHOLE_H

#include "object/manifest.h"

/*
 * Checks that a folder's content.ref.id is a manifest and all below it is stored, has the writer's
 * next flush cover it, and fills in the folder's totals. Something that is not there is
 * ERROR_MISSING.
 */
int tree_check_whole(struct object_reader *reader, struct writer *writer, struct entry *folder,
		     struct error *err);

#endif
