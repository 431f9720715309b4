/*
 * The owner's orders about one bucket's records. They travel in access events, sealed under the
 * bucket's keys; the record layer gives their bodies meaning.
 */
#ifndef ARK_ACCESS_ORDER_H
#define ARK_ACCESS_ORDER_H

#include "access/event.h"
#include "base/arena.h"
#include "base/array.h"

enum order_kind {
	ORDER_RETENTION = 1,
	ORDER_DROP,
	ORDER_UNPIN,
	ORDER_ERASE,
	ORDER_KIND_END,
};

struct order {
	enum order_kind kind;
	struct event_id event;
	int64_t time;
	struct span body;
};

struct orders {
	ARRAY_OF(struct order) list; /* oldest first */
	struct arena arena;
};

struct bucket;

/* Reads them afresh from the repository's ledger into the bucket. */
int orders_load(struct bucket *bucket, struct error *err);

/* Stores an order durably, and loads the bucket's orders again. */
int order_give(struct bucket *bucket, const struct identity *owner, enum order_kind kind,
	       struct span body, struct error *err);

void orders_release(struct orders *orders);

#endif
