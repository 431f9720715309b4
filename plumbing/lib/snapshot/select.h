/* Finding a snapshot. What these give lasts until the snapshots are closed. */
#ifndef ARK_SNAPSHOT_SELECT_H
#define ARK_SNAPSHOT_SELECT_H

#include "snapshot/snapshot.h"

typedef ARRAY_OF(const struct record *) record_list;

/*
 * A home's line of snapshots in the history as it is loaded, newest first: this machine's, and
 * then those of other machines that are older than all of them, as after adopting a home. Undo
 * snapshots are in no line. The pointers end when the history is loaded again.
 */
int snapshots_line(const struct snapshots *snapshots, const char *home, record_list *line,
		   struct error *err);

/* How many snapshots a home has, from every machine, however deep the history is loaded. */
uint64_t snapshots_count(const struct snapshots *snapshots, const char *home);

/* This machine's newest snapshot of the home, if it has one. */
int snapshot_newest_own(struct snapshots *snapshots, const char *home, struct snapshot *snapshot,
			bool *found, struct error *err);

/*
 * By `latest` (or NULL), `latest~N`, `good`, a label, an id or its first 4 or more digits, or a
 * time. An id is looked for in every home, so the caller takes the home from the snapshot; with a
 * NULL home only an id or a label will do. Fails with ERROR_MISSING, or ERROR_USAGE if ambiguous.
 */
int snapshot_select(struct snapshots *snapshots, const char *home, const char *text,
		    struct snapshot *snapshot, struct error *err);

#endif
