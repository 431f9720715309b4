/*
 * An orphan is a genuine record that no head leads to. Its writer is still at work or died before
 * publishing it, or else its head was deleted. Nothing tells these apart for sure, so one that is
 * numbered beyond its machine's head is kept, with those before it and all that they hold.
 */
#ifndef ARK_GC_ORPHANS_H
#define ARK_GC_ORPHANS_H

#include "gc/reach.h"
#include "record/chain.h"

/* Once all that the heads lead to is marked: adds to `orphans`, and marks those to keep. */
int orphans_mark(struct records *orphans, struct reach *reach, const head_list *tips,
		 struct error *err);

/* A head that would bring a machine's orphans into its log. */
struct adoption {
	struct head head;
	bool was_published; /* they are more than one interrupted write can leave */
};

typedef ARRAY_OF(struct adoption) adoption_list;

/* Adds one for each machine whose orphans are worth having, judged by the heads as they are now. */
int orphans_adoptions(const struct records *orphans, struct reach *reach, adoption_list *adoptions,
		      struct error *err);

#endif
