/* Recomputing addresses. It marks what was tried and what is good, and the stocks that are not. */
#ifndef ARK_GC_SCAN_H
#define ARK_GC_SCAN_H

#include "gc/inventory.h"

/* Every copy of every object. */
int scan_all(struct inventory *inventory, struct error *err);

/* Only objects that are doubted, or stored twice as damaged ones are once they have healed. */
int scan_suspects(struct inventory *inventory, const struct id_map *doubted, struct error *err);

#endif
