/* The snapshots that the owner names to drop or unpin. These die if they fail. */
#ifndef ARK_CLI_PICKING_H
#define ARK_CLI_PICKING_H

#include "cli/session.h"

/* The first three are options; zero the rest. */
struct picking {
	const char *home, *bucket;
	bool json;
	id_list ids;
	ARRAY_OF(struct snapshot) snapshots; /* valid until the session's shelf is closed */
};

/* `names` are operands SNAP, and end with NULL. One that is named twice is picked once. */
void picking_select(struct picking *picking, struct session *session, char *const *names);

void picking_print(const struct picking *picking, const struct snapshot *snapshot,
		   const char *action);

void picking_order(const struct picking *picking, struct session *session, enum order_kind kind);

void picking_release(struct picking *picking);

#endif
