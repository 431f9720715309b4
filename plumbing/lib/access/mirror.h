/*
 * The profile's copy of the few small files without which nothing in a repository can be read: the
 * access events and the owner file. It is also the machine's memory of them; see ledger.h.
 */
#ifndef ARK_ACCESS_MIRROR_H
#define ARK_ACCESS_MIRROR_H

#include "access/repository.h"

/* A profile that cannot be written still reads its repository, so these two never fail. */
void mirror_open(struct repository *repository);
void mirror_update(struct repository *repository);

/* Told of a file that is missing or damaged, and whether there is a good copy to put back. */
typedef void mirror_report(void *context, const char *name, bool has_copy);

/* Checks `format`, the owner file and the access events; if `mend`, puts back what it can. */
int mirror_check(struct repository *repository, bool mend, mirror_report *report, void *context,
		 struct error *err);

#endif
