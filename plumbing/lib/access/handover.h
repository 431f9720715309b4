/* Changing the passphrase: a successor owner key, and a new epoch. */
#ifndef ARK_ACCESS_HANDOVER_H
#define ARK_ACCESS_HANDOVER_H

#include "access/repository.h"

/* One access event makes the change, so after a crash exactly one of the passphrases works. */
int owner_hand_over(struct repository *repository, const struct identity *owner,
		    const char *passphrase, struct cost cost, struct error *err);

/* Removes the files of former owners, which a crash in a handover can leave. */
int owner_remove_former(struct repository *repository, struct error *err);

#endif
