/*
 * A stream through all processors: batches are taken in order, worked on at once, and delivered in
 * order. Each worker has one batch at a time, which bounds the memory.
 */
#ifndef ARK_BASE_RELAY_H
#define ARK_BASE_RELAY_H

#include "base/parallel.h"

#include <stdbool.h>

struct relay_steps {
	/* One at a time. Sets *is_last on the last batch, which may be empty. */
	int (*take)(void *context, unsigned worker, bool *is_last, struct error *err);
	parallel_work *work;
	/* One at a time, in the order of taking; perhaps while another worker takes. */
	parallel_work *deliver;
};

int relay_run(const struct relay_steps *steps, void *context, struct error *err);

#endif
