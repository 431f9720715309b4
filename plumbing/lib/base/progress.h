/*
 * How long work tells its caller how far it is, and how the caller stops it. Any thread may count
 * work, and any thread or a signal handler may set `cancelled`. A NULL progress does nothing.
 */
#ifndef ARK_BASE_PROGRESS_H
#define ARK_BASE_PROGRESS_H

#include "base/error.h"

#include <stdatomic.h>
#include <stdint.h>

struct progress {
	_Atomic(const char *) phase;  /* a string literal such as "reading" */
	_Atomic uint64_t done, total; /* bytes; a total of 0 is unknown */
	atomic_bool cancelled;
	/* Called after each change, by the thread that made it, so perhaps by several at once. */
	void (*show)(struct progress *progress);
};

void progress_begin(struct progress *progress, const char *phase, uint64_t total);

/* Counts work. Fails with ERROR_CANCELLED once the caller wants it stopped. */
int progress_add(struct progress *progress, uint64_t bytes, struct error *err);

#endif
