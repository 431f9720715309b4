/* A bucket's records, with drops applied. Daily commands look at a small view kept in the cache. */
#ifndef ARK_RECORD_HISTORY_H
#define ARK_RECORD_HISTORY_H

#include "record/drops.h"

/* How many snapshots of each series the recent view has. */
#define RECENT_COUNT 32

enum history_depth {
	HISTORY_RECENT = 1, /* the newest snapshots, open alarms and the snapshots that they keep */
	HISTORY_LIVE,	    /* all snapshots that are not dropped, and open alarms */
	HISTORY_ALL,	    /* every record, dropped or not; never from the cache */
};

/* A zeroed one is empty. */
struct history {
	enum history_depth depth; /* RECENT becomes LIVE when it has left nothing out */
	struct heads heads;
	struct records records;
};

/* Replaces `history`. Damage is no failure: see records.gaps, heads.lost and heads.unlisted. */
int history_load(struct history *history, struct object_reader *reader, enum history_depth depth,
		 struct error *err);

/* Loads it unless it is that deep already. Pointers to its records end if it does. */
int history_deepen(struct history *history, struct object_reader *reader, enum history_depth depth,
		   struct error *err);

void history_release(struct history *history);

#endif
