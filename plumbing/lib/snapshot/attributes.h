/* An open file's extended attributes, encoded as an entry holds them. */
#ifndef ARK_SNAPSHOT_ATTRIBUTES_H
#define ARK_SNAPSHOT_ATTRIBUTES_H

#include "base/buf.h"

/* Replaces `out`. Fails with -1 and errno. */
int attributes_read(int fd, struct buf *out);

#endif
