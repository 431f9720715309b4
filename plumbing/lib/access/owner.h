/* The owner file: the owner's seed under the passphrase, or bare in a plain repository. */
#ifndef ARK_ACCESS_OWNER_H
#define ARK_ACCESS_OWNER_H

#include "crypto/identity.h"
#include "crypto/passphrase.h"
#include "store/store.h"

#define OWNER_FOLDER "owner"
#define OWNER_FILE_MAX KIB

/* Borrows the bytes that it was parsed from. */
struct owner_file {
	struct public_key owner;
	bool is_plain;
	struct cost cost;
	struct span salt, seed;
};

struct store_name owner_file_name(const struct public_key *owner);

/* A NULL passphrase makes a plain one. */
int owner_file_write(struct store *store, const struct scope *scope, const struct identity *owner,
		     const char *passphrase, struct cost cost, struct error *err);

/* False unless the bytes are well formed and signed by `owner`. */
bool owner_file_parse(struct owner_file *file, struct span bytes, const struct scope *scope,
		      const struct public_key *owner);

/* Fails with ERROR_MISSING or ERROR_DAMAGED. */
int owner_file_read(struct owner_file *file, struct buf *bytes, struct store *store,
		    const struct scope *scope, const struct public_key *owner, struct error *err);

/* Fails with ERROR_DENIED. A plain file ignores the passphrase. */
int owner_file_unlock(struct identity **out, const struct owner_file *file,
		      const struct scope *scope, const char *passphrase, struct error *err);

#endif
