/* The frame of a command that goes through the buckets under the collector's lock. It dies. */
#ifndef ARK_CLI_ROUNDS_H
#define ARK_CLI_ROUNDS_H

#include "access/bucket-names.h"
#include "cli/report.h"
#include "cli/session.h"
#include "gc/lock.h"
#include "gc/repack.h"

struct rounds {
	struct session *session;
	struct progress *progress;
	struct bucket_list buckets;
	const char *bucket; /* the one that is open */
	size_t next;
	int lock;
};

/*
 * Starts the meter, takes the lock in a mode of base/file.h, and lists the buckets, or takes `only`
 * unless that is NULL. False, with nothing to end, if the mode has LOCK_TRY and the lock is held.
 */
bool rounds_begin(struct rounds *rounds, struct session *session, unsigned mode, const char *only);

/* Closes the session's shelf and opens the next bucket that is in use; NULL after the last. */
struct shelf *rounds_next(struct rounds *rounds);

/* The same, but it passes over buckets that this machine may not write to. */
struct shelf *rounds_next_writable(struct rounds *rounds);

void rounds_end(struct rounds *rounds);

/* Complains of the files that had to stay, if there are any, and gives the exit code. */
enum exit_code tally_exit_code(const struct tally *tally);

/* All that ark-pack and ark-unpack do. */
enum exit_code rounds_repack(const char *only, enum repacking how);

#endif
