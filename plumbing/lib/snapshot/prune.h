/* Applying the owner's retention to a bucket's snapshots. Freeing their space is gc/collect.h. */
#ifndef ARK_SNAPSHOT_PRUNE_H
#define ARK_SNAPSHOT_PRUNE_H

#include "record/history.h"

struct verdict {
	const struct record *snapshot;
	unsigned rules; /* a bit for each that keeps it; 0 if it goes */
};

/* A zeroed one is empty. */
struct pruning {
	struct history history;
	struct retention retention;
	int64_t now;
	ARRAY_OF(struct verdict) verdicts; /* on all undropped: by series, and then newest first */
	id_list going;
};

/* Fails with ERROR_DAMAGED unless every record can be read. */
int pruning_plan(struct pruning *pruning, struct object_reader *reader, struct error *err);

/* Publishes the drop records. */
int pruning_publish(const struct pruning *pruning, struct objects *objects, struct error *err);

void pruning_release(struct pruning *pruning);

#endif
