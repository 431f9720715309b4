/* From a passphrase to a key, slowly. */
#ifndef ARK_CRYPTO_PASSPHRASE_H
#define ARK_CRYPTO_PASSPHRASE_H

#include "crypto/key.h"

#define SALT_SIZE 16
#define PASSPHRASE_MAX 1024

/* What Argon2id spends. */
struct cost {
	uint32_t mebibytes, passes;
};

#define LEAST_MEBIBYTES 64
#define LEAST_PASSES 3
#define MOST_MEBIBYTES 4096
#define MOST_PASSES 64

bool cost_is_allowed(struct cost cost);

/* Composed and decomposed spellings of a passphrase give the same key. */
int passphrase_stretch(struct key *out, const char *passphrase, const uint8_t *salt,
		       struct cost cost, struct error *err);

#endif
