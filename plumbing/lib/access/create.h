/* Making a repository. */
#ifndef ARK_ACCESS_CREATE_H
#define ARK_ACCESS_CREATE_H

#include "access/owner.h"
#include "access/profile.h"

enum place {
	PLACE_MISSING,
	PLACE_EMPTY,
	PLACE_PLAIN,	 /* a repository with no passphrase */
	PLACE_ENCRYPTED, /* a repository */
};

/* What a folder holds. Fails if it is none of these. */
int place_survey(enum place *place, const struct profile *profile, const char *path,
		 struct error *err);

/* In a missing or empty folder. A NULL passphrase makes it plain. Gives the owner's keys. */
int repository_create(struct identity **owner, const char *path, const char *passphrase,
		      struct cost cost, struct error *err);

/* Calls `visit` for each whole owner file in a store, until it fails or sets *done. */
typedef int owner_visit(void *context, const struct owner_file *file, bool *done,
			struct error *err);
int owner_files_each(struct store *store, const struct scope *scope, owner_visit *visit,
		     void *context, struct error *err);

#endif
