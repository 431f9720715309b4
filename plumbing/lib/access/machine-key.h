/* The profile's machine.key: which repository, which owner, and this machine's seed. */
#ifndef ARK_ACCESS_MACHINE_KEY_H
#define ARK_ACCESS_MACHINE_KEY_H

#include "access/profile.h"
#include "crypto/identity.h"

#define MACHINE_KEY_FILE "machine.key"

struct machine_key {
	struct scope scope;
	struct public_key pinned_owner;
	struct identity *identity; /* free it with guarded_free() */
};

bool machine_key_exists(const struct profile *profile);
int machine_key_parse(struct machine_key *key, const char *text, struct error *err);

/* Fails with ERROR_MISSING if the profile has none. */
int machine_key_read(struct machine_key *key, const struct profile *profile, struct error *err);
int machine_key_write(const struct machine_key *key, const struct profile *profile,
		      struct error *err);

#endif
