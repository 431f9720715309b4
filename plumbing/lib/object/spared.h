/* What plumbing stored and no record names yet. The collector spares it for a day. */
#ifndef ARK_OBJECT_SPARED_H
#define ARK_OBJECT_SPARED_H

#include "object/objects.h"

typedef ARRAY_OF(struct ref) ref_list;

/* Call it before the objects are closed, so that no collector comes between. */
int spared_add(struct objects *objects, struct refs refs, struct error *err);

/* Adds all that is spared to `refs`. If `tidy`, removes the lists whose day is over. */
int spared_list(struct objects *objects, bool tidy, ref_list *refs, struct error *err);

/* Adds the names, in the store, of the lists that are damaged. */
int spared_find_damaged(struct objects *objects, struct listing *damaged, struct error *err);

/* Removes every list, as an erasure must: they may name what it takes out. */
int spared_forget(struct objects *objects, struct error *err);

#endif
