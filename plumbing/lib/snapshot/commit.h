/* Publishing a snapshot of a tree that has been put. */
#ifndef ARK_SNAPSHOT_COMMIT_H
#define ARK_SNAPSHOT_COMMIT_H

#include "object/writer.h"
#include "snapshot/snapshot.h"

/*
 * The caller fills in `root`, and record.subject; and if it likes `label`, `folder`, `marks`,
 * record.flags and a backdated record.time. Then record.id and the rest are set as
 * records_publish() says. `before` are records, such as alarms, to publish in the same step.
 */
int snapshot_commit(struct writer *writer, struct snapshot *snapshot, const struct record *before,
		    size_t count, struct error *err);

#endif
